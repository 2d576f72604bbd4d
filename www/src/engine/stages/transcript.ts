import { StageFault } from "../fault.ts";

export function run(): Promise<Uint8Array> {
  return Promise.reject(new StageFault("unsupported", "The transcript stage is not built."));
}
