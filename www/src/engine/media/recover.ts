/** Keeps decoding when a decoder fails, stalls, or is taken back by the browser. */
import { EncodedPacketSink, type AudioSample, type InputTrack, type VideoSample } from "mediabunny";
import type { Span } from "#core";
import { StageFault } from "../fault.ts";
import { SLACK_S } from "./clock.ts";
import { throwIfUnreadable } from "./input.ts";
import { StallWatch } from "./stall.ts";

/** Doubles with each stall, because a slow computer may only be working towards a distant frame. */
const PATIENCE_MS = 20_000;
const MOST_INTERRUPTIONS = 4;
const MOST_DAMAGED_SPANS = 200;
/** Every audio packet is a key packet, and a decoder starts a few early: it must start clear of the damage. */
const AUDIO_STEP_S = 0.2;

export interface Damage {
  damaged: Span;
}

export interface Decoding<Sample> {
  file: Blob;
  track: InputTrack;
  /** Starts a decoder. It gives the sample that is playing at `start` first, and is closed when `stop` fires. */
  open(start: number, end: number, isRetry: boolean, stop: AbortSignal): AsyncGenerator<Sample, void, unknown>;
}

/** Each sample of `range` once, in order, and in their places the stretches that would not decode. */
export async function* recovering<Sample extends VideoSample | AudioSample>(
  { file, track, open }: Decoding<Sample>,
  range: Span,
): AsyncGenerator<Sample | Damage, undefined> {
  let start = range.start;
  let last = { start: -Infinity, end: start };
  let interruptions = 0;
  let damagedSpans = 0;
  let retriedUpTo = -Infinity;
  while (start < range.end) {
    const watch = new StallWatch();
    const samples = open(start, range.end, start < retriedUpTo, watch.ended);
    try {
      for (;;) {
        const { done, value: sample } = await watch.within(PATIENCE_MS * 2 ** interruptions, samples.next());
        if (done) return;
        // Sound is timed by counting, so a new decoder's times differ a little from the old one's.
        const isRepeat = track.isAudioTrack()
          ? sample.timestamp < (last.start + last.end) / 2
          : sample.timestamp <= Math.min(start, last.start);
        if (isRepeat) {
          sample.close();
          continue;
        }
        // Mediabunny steps over a damaged key frame at the start, and over all the frames that rest on it.
        if (track.isVideoTrack() && last.start === -Infinity && sample.timestamp > start + 2 * SLACK_S) {
          yield { damaged: { start, end: sample.timestamp } };
        }
        last = { start: sample.timestamp, end: sample.timestamp + sample.duration };
        interruptions = 0;
        yield sample;
      }
    } catch (error) {
      await throwIfUnreadable(file, error);
      start = Math.max(start, last.start);
      if (isInterruption(error)) {
        if (++interruptions < MOST_INTERRUPTIONS) continue;
        throw new StageFault("unsupported", "The browser's decoder keeps stopping. Keep this tab in view, and retry.");
      }
      const resume = ++damagedSpans > MOST_DAMAGED_SPANS ? range.end : await nextKeyTime(track, start, range.end);
      // One failure may be the hardware's, so only a second in the same place is blamed on the file.
      if (start >= retriedUpTo) {
        retriedUpTo = resume;
        continue;
      }
      const from = Math.max(start, last.end);
      if (from < resume) yield { damaged: { start: from, end: resume } };
      start = resume;
    } finally {
      watch.end();
      void samples.return();
    }
  }
}

function isInterruption(error: unknown): boolean {
  return error instanceof DOMException && (error.name === "QuotaExceededError" || error.name === "TimeoutError");
}

async function nextKeyTime(track: InputTrack, after: number, end: number): Promise<number> {
  if (track.isAudioTrack()) return Math.min(after + AUDIO_STEP_S, end);
  const packets = new EncodedPacketSink(track);
  const options = { metadataOnly: true };
  try {
    let key = (await packets.getKeyPacket(after, options)) ?? (await packets.getFirstKeyPacket(options));
    while (key && key.timestamp <= after) key = await packets.getNextKeyPacket(key, options);
    return key ? Math.min(key.timestamp, end) : end;
  } catch {
    // Where even the packets cannot be found, the rest of the range is lost.
    return end;
  }
}
