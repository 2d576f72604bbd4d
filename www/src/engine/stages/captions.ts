import { type CaptionsOrder, readCaptions } from "#core";
import type { StageContext } from "../stage.ts";

export function run({ file, order }: StageContext<CaptionsOrder>): Promise<Uint8Array> {
  return Promise.resolve(readCaptions(file, order));
}
