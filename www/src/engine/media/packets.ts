/** A track's packets as they are stored, without decoding. */
import { EncodedPacketSink, type EncodedPacket } from "mediabunny";
import { StageFault } from "../fault.ts";
import { openInput } from "./input.ts";

/** In decoding order, with times on the demuxer's clock. */
export async function* packetsOf(file: Blob, trackId: number): AsyncGenerator<EncodedPacket> {
  const input = openInput(file);
  try {
    const track = (await input.getTracks()).find(({ id }) => id === trackId);
    if (!track) throw new StageFault("unsupported", "The track's packets cannot be read.");
    yield* new EncodedPacketSink(track).packets();
  } finally {
    input.dispose();
  }
}
