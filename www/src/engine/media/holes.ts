/** Chromium's audio decoders time their output by counting samples, and so close every hole in a track. */
import { EncodedPacketSink, type AudioSample, type EncodedPacket, type InputAudioTrack } from "mediabunny";

/** Vorbis packets are timed a little differently from the samples that they give. */
const SMALLEST_HOLE_S = 0.05;

/** Times samples by counting, in every browser, and leaps where the next packet comes long after one has played out. */
export async function* keepingHoles(
  track: InputAudioTrack,
  samples: AsyncGenerator<AudioSample, void, unknown>,
  leadIn: number,
): AsyncGenerator<AudioSample, void, unknown> {
  const packets = new EncodedPacketSink(track);
  const options = { metadataOnly: true };
  let time: number | undefined;
  let packet: EncodedPacket | null = null;
  let next: EncodedPacket | null = null;
  for await (const sample of samples) {
    const { duration } = sample;
    const isFirst = time === undefined;
    if (time === undefined) {
      time = sample.timestamp + leadIn;
      next = (await packets.getPacket(time, options)) ?? (await packets.getFirstPacket(options));
    }
    while (next && next.timestamp <= time + duration / 2) {
      [packet, next] = [next, await packets.getNextPacket(next, options)];
    }
    sample.setTimestamp(time);
    const spare = packet && next ? next.timestamp - packet.timestamp - duration : 0;
    // A decoder's first sample may be cut short by its own delay.
    time += duration + (!isFirst && spare > SMALLEST_HOLE_S + duration / 2 ? spare : 0);
    yield sample;
  }
}
