/** An image's first frame, as Vera examines it. It works only in a worker. */
import { ImageFile } from "#extra";
import { startExtra } from "../extra.ts";
import { readyFrames } from "./frames.ts";

export async function decodeBitmap(file: Blob): Promise<ImageBitmap> {
  await startExtra();
  const image = new ImageFile(file);
  const frames = readyFrames(image, file);
  try {
    await frames.next();
    const pixels = image.nextPixels();
    const { width } = pixels;
    return await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels.intoRgba()), width));
  } finally {
    await frames.return(undefined);
    image.free();
  }
}
