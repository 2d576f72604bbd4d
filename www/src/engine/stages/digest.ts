import { Hasher, digestOutput } from "#core";
import type { StageContext } from "../stage.ts";

const CHUNK_BYTES = 8 * 1024 * 1024;

export async function run({ file, sha256, progress }: StageContext): Promise<Uint8Array> {
  if (sha256) return digestOutput(sha256);
  const hasher = new Hasher();
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    hasher.update(new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer()));
    progress(start / file.size);
  }
  return digestOutput(hasher.hex());
}
