import { type CopyParams, readCopy } from "#extra";
import { startExtra } from "../extra.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, params }: StageContext<CopyParams>): Promise<Uint8Array> {
  await startExtra();
  return readCopy(file, params);
}
