/** Loads the wasm core: compiled once by the page, and started in each worker from that module. */
import init from "#core";
import wasmUrl from "#core/wasm?url";
import { takeLock } from "./lock.ts";

let compiled: Promise<WebAssembly.Module> | undefined;
let memory: WebAssembly.Memory | undefined;

export function coreModule(): Promise<WebAssembly.Module> {
  compiled ??= compile(wasmUrl).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

export async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Vera's core could not be loaded: ${response.status} for ${url}`);
  // Streaming would need a MIME type that plain file servers may not send.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** The worker holds the lock named `lifeline` for as long as it lives, which is how its `Thread` learns of its death. */
export async function startCore(module: WebAssembly.Module, lifeline?: string): Promise<void> {
  if (lifeline) await takeLock(lifeline);
  compiled = Promise.resolve(module);
  ({ memory } = await init({ module_or_path: module }));
}

/** The core's memory in this worker. A view of it is void once the memory grows. */
export function coreMemory(): ArrayBuffer {
  if (!memory) throw new Error("the core has not been started");
  return memory.buffer;
}

/** The address of a file in the site, from inside a worker: workers' scripts are one folder down. */
export function siteUrl(path: string): URL {
  return new URL(`../${path}`, self.location.href);
}
