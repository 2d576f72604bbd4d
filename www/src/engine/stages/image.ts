import { ImageFile, ImageMeter, type PictureParams } from "#extra";
import { startExtra } from "../extra.ts";
import { readyFrames } from "../images/frames.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, params, progress }: StageContext<PictureParams>): Promise<Uint8Array> {
  await startExtra();
  const image = new ImageFile(file);
  const meter = new ImageMeter(image, params);
  try {
    for await (const share of readyFrames(image, file)) {
      meter.measureNext(image);
      progress(share);
    }
    return meter.output();
  } finally {
    meter.free();
    image.free();
  }
}
