/** Splits a track into stretches that decode on their own. */
import { EncodedPacketSink, type InputVideoTrack } from "mediabunny";
import type { Span, Edit } from "#core";
import { HAIR_S, framesRange } from "./clock.ts";

/** A part of an edit, on the demuxer's clock. */
export interface Stretch {
  edit: Edit;
  range: Span;
}

export function wholeEdits(edits: Edit[]): Stretch[] {
  return edits.map((edit) => ({ edit, range: framesRange(edit) }));
}

/** Cuts at key frames at least `shortest` seconds apart, but not where later packets hold earlier frames. */
export async function* splitAtKeys(track: InputVideoTrack, edits: Edit[], shortest: number): AsyncGenerator<Stretch> {
  const packets = new EncodedPacketSink(track);
  const options = { metadataOnly: true };
  for (const { edit, range } of wholeEdits(edits)) {
    let { start } = range;
    try {
      let key = (await packets.getKeyPacket(start, options)) ?? (await packets.getFirstKeyPacket(options));
      for (; key && key.timestamp < range.end - HAIR_S; key = await packets.getNextKeyPacket(key, options)) {
        if (key.timestamp < start + shortest) continue;
        const [next, verified] = await Promise.all([
          packets.getNextPacket(key, options),
          packets.getPacket(key.timestamp + HAIR_S, { verifyKeyPackets: true }),
        ]);
        if (verified?.type !== "key" || (next && next.timestamp < key.timestamp)) continue;
        yield { edit, range: { start, end: key.timestamp - HAIR_S } };
        start = key.timestamp + HAIR_S;
      }
    } catch {
      // The decoder meets the same damage, and reports it.
    }
    yield { edit, range: { start, end: range.end } };
  }
}
