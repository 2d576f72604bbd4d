import { type PictureOrder, examineImage } from "#core";
import type { StageContext } from "../stage.ts";

export function run({ file, order, progress }: StageContext<PictureOrder>): Promise<Uint8Array> {
  return Promise.resolve(examineImage(file, order, progress));
}
