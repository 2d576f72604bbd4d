/** Carries out one order. It works only in a worker. */
import { rewriteCaptions, withoutLocation, type MendOrder } from "#extra";
import { startExtra } from "../extra.ts";
import { NEW_BYTES, PartWriter, together, type Made, type Workshop } from "./workshop.ts";

/** `soundMovedS` is how much later the sound that these captions follow now plays. */
export async function make(order: MendOrder, file: File, soundMovedS: number, workshop: Workshop): Promise<Made> {
  await startExtra();
  const { work } = order;
  const part = new PartWriter(workshop, NEW_BYTES);
  const bytes = async (): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());
  switch (work.on) {
    case "nothing":
      return { outcome: together([]) };
    case "captions": {
      const { text, outcome } = rewriteCaptions(order, await bytes(), soundMovedS);
      return { outcome, pieces: text == null ? undefined : await part.close(new TextEncoder().encode(text)) };
    }
    case "image":
      return { outcome: together([work]), pieces: await part.close(withoutLocation(await bytes())) };
    case "thumbnail":
      return (await import("./thumbnail.ts")).encodeThumbnail(order, work, file, part);
    case "media":
      return work.writer === "muxer"
        ? (await import("./mux.ts")).mux(work, file, part, workshop)
        : (await import("./patch.ts")).patch(work, file, part, workshop);
  }
}
