/** The part of the core that only some jobs need. A worker starts it before its first call into `#extra`. */
import init from "#extra";
import wasmUrl from "#extra/wasm?url";
import { compile } from "./core.ts";

let started: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;

export function startExtra(): Promise<void> {
  return (started ??= start().catch((error: unknown) => {
    started = undefined;
    throw error;
  }));
}

async function start(): Promise<void> {
  ({ memory } = await init({ module_or_path: await compile(wasmUrl) }));
}

/** A view of it is void once it grows. */
export function extraMemory(): ArrayBuffer {
  if (!memory) throw new Error("the rest of the core has not been started");
  return memory.buffer;
}
