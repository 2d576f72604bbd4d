/** Tries the core's encodings of a thumbnail in turn. The browser draws it, and so brings its colours into sRGB. */
import { thumbnailOutcome, type MendOrder, type MendWork } from "#extra";
import { newCanvas } from "../canvas.ts";
import { bitmapOf } from "../images/bitmap.ts";
import type { Made, PartWriter } from "./workshop.ts";

type Work = Extract<MendWork, { on: "thumbnail" }>;

export async function encodeThumbnail(order: MendOrder, work: Work, file: File, part: PartWriter): Promise<Made> {
  const bitmap = await bitmapOf(file);
  for (const [place, { path, format, width, height, quality, fills }] of work.encodings.entries()) {
    const context = newCanvas(width, height);
    Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
    if (fills) context.fillRect(0, 0, width, height);
    context.drawImage(bitmap, 0, 0, width, height);
    const type = `image/${format.toLowerCase()}`;
    const blob = await context.canvas.convertToBlob({ type, quality });
    // A browser that lacks the encoder gives a PNG without a word.
    if (blob.type !== type || blob.size > (work.max_bytes ?? Infinity)) continue;
    const pieces = await part.close(new Uint8Array(await blob.arrayBuffer()));
    return { path, pieces, outcome: thumbnailOutcome(order, place, blob.size) };
  }
  return { outcome: thumbnailOutcome(order, undefined, 0) };
}
