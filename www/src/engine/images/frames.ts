/** Gets each of an image's frames to the core, whoever decodes it. It works only in a worker. */
import type { ImageFile } from "#extra";
import { newCanvas } from "../canvas.ts";
import { StageFault } from "../fault.ts";

/** An AVIF of one black pixel, which tells a browser without the decoder from a file that is corrupt. */
const SOUND_AVIF =
  "AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAAAAAAAAAAAAAAAAAAAAAOcGl0bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAAIwAAAChpaW5mAAAAAAABAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAABqaXBycAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAAAQAAAAEAAAAQcGl4aQAAAAADCAgIAAAADGF2MUOBAAwAAAAAE2NvbHJuY2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQBAoMEAAAAK21kYXQSAAoIGAAGiAhoNCAyFRTHh4ZlAgggnlAAAABIWtlc1jAXYA==";

/** Yields the share done whenever `image` has its next frame to give. */
export async function* readyFrames(image: ImageFile, file: Blob): AsyncGenerator<number> {
  const decoding = image.decoding();
  if (decoding.by === "ffmpeg") {
    await supplyItems(image, file, decoding.items);
    yield 1;
  } else if (decoding.by === "browser") {
    yield* supplyFrames(image, file, decoding.frames);
  } else {
    for (let frame = 1; frame <= decoding.frames; frame++) yield frame / decoding.frames;
  }
}

async function supplyItems(image: ImageFile, file: Blob, items: number[]): Promise<void> {
  const ffmpeg = await (await import("../media/ffmpeg/file.ts")).FfmpegFile.open(file);
  const wanted = new Set(items);
  for (const { id, index } of ffmpeg.probe.streams) {
    if (!wanted.delete(id)) continue;
    const { rgba, width } = ffmpeg.still(index);
    image.supplyItem(id, rgba, width);
  }
}

async function* supplyFrames(image: ImageFile, file: Blob, frames: number): AsyncGenerator<number> {
  const supply = (frame: ImageBitmap | VideoFrame, width: number, height: number, delayMs: number): void => {
    const context = newCanvas(width, height, { willReadFrequently: true });
    context.drawImage(frame, 0, 0);
    frame.close();
    image.supplyFrame(new Uint8Array(context.getImageData(0, 0, width, height).data.buffer), width, delayMs);
  };
  if (frames === 1) {
    const bitmap = await createImageBitmap(file).catch(refuse);
    supply(bitmap, bitmap.width, bitmap.height, 0);
    yield 1;
    return;
  }
  if (!("ImageDecoder" in globalThis)) {
    throw new StageFault(
      "unsupported",
      "An animated AVIF cannot be decoded here. Check it in Chrome, Edge or Firefox.",
    );
  }
  const decoder = new ImageDecoder({ data: await file.arrayBuffer(), type: "image/avif" });
  try {
    for (let frameIndex = 0; frameIndex < frames; frameIndex++) {
      const { image: frame } = await decoder.decode({ frameIndex }).catch(refuse);
      supply(frame, frame.displayWidth, frame.displayHeight, (frame.duration ?? 0) / 1000);
      yield (frameIndex + 1) / frames;
    }
  } finally {
    decoder.close();
  }
}

async function refuse(): Promise<never> {
  const sample = new Blob([Uint8Array.from(atob(SOUND_AVIF), (letter) => letter.charCodeAt(0))]);
  await createImageBitmap(sample).catch(() => {
    throw new StageFault("unsupported", "AVIF cannot be decoded here. Check it in Chrome, Edge or Firefox.");
  });
  throw new StageFault("malformed", "The AVIF file is corrupt: its picture cannot be decoded.");
}
