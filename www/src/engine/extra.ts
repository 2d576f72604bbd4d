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

/** Gives views of the room that `taker` makes for a frame. A view is void once the memory grows. */
export function roomIn(taker: { room(bytes: number): number }): (bytes: number) => Uint8Array {
  return (bytes) => {
    if (!memory) throw new Error("the rest of the core has not been started");
    const address = taker.room(bytes);
    return new Uint8Array(memory.buffer, address, bytes);
  };
}
