/** A sound track as a player sounds it: edits and priming applied, and holes filled with silence. */
import { AudioSampleSink, type AudioSample } from "mediabunny";
import type { Span, Edit, Playback } from "#core";
import { StageFault } from "../fault.ts";
import { playerSpan } from "./clock.ts";
import { keepingHoles } from "./holes.ts";
import { audioTrack, nothingDecoded, openInput } from "./input.ts";
import { recovering, type Decoding } from "./recover.ts";
import { until } from "./stall.ts";

/** Timestamps are rounded, and recorders' clocks jitter: a smaller step than this is no hole and no overlap. */
const JITTER_S = 0.03;
/** Samples past a track's last timestamp are an encoder's padding, unless there are more than this. */
const LONGEST_PADDING_S = 0.2;
/** How long before the first sample that is asked for a decoder may start. */
const LONGEST_PRE_ROLL_S = 0.5;
const LONGEST_HOLE_S = 3600;

export interface AudioBlock {
  sampleRate: number;
  channels: number;
  /** When the first sample plays. Each block starts where the one before it ended. */
  start: number;
  /** Equally many samples for each channel, one channel after the other, in WAV order. The caller may keep it. */
  planar: Float32Array;
  /** Whether this is silence that stands in for a hole in the track. */
  isFill: boolean;
}

/** Throws a `StageFault` when the browser cannot decode the track. `onDamage` hears of stretches that it could not. */
export async function* audioBlocks(
  file: Blob,
  playback: Playback,
  onDamage?: (span: Span) => void,
): AsyncGenerator<AudioBlock> {
  const input = openInput(file);
  try {
    const track = await audioTrack(file, input, playback);
    const sink = new AudioSampleSink(track);
    const [first, trackEnd] = [await track.getFirstTimestamp(), await track.computeDuration()];
    let splicer: Splicer | undefined;
    for (const edit of playback.edits) {
      const mayOverrun = edit === playback.edits.at(-1) && edit.source.end > trackEnd - JITTER_S;
      const open: Decoding<AudioSample>["open"] = (start, end, _isRetry, stop) => {
        // A decoder that takes in the first packet counts on from it, and so times every sample too early.
        const leadIn = start < first + playback.lead_in + LONGEST_PRE_ROLL_S ? playback.lead_in : 0;
        const samples = sink.samples(leadIn ? first : start, mayOverrun ? Infinity : end);
        return keepingHoles(track, until(stop, samples), leadIn);
      };
      for await (const sample of recovering({ file, track, open }, edit.source)) {
        if ("damaged" in sample) {
          onDamage?.(playerSpan(edit, sample.damaged));
          continue;
        }
        try {
          splicer ??= new Splicer(sample.sampleRate, sample.numberOfChannels);
          yield* splicer.add(sample, edit);
          if (mayOverrun) yield* splicer.addOverrun(sample, edit);
        } finally {
          sample.close();
        }
      }
    }
    if (!splicer?.hasStarted) throw nothingDecoded(playback, "sound");
  } finally {
    input.dispose();
  }
}

/** Lays decoded samples end to end. Positions are counts of samples on the player's clock. */
class Splicer {
  readonly #rate: number;
  readonly #channels: number;
  readonly #overrun: AudioBlock[] = [];
  #position: number | undefined;

  constructor(rate: number, channels: number) {
    this.#rate = rate;
    this.#channels = channels;
  }

  get hasStarted(): boolean {
    return this.#position !== undefined;
  }

  *add(sample: AudioSample, { source, played }: Edit): Generator<AudioBlock> {
    if (sample.sampleRate !== this.#rate || sample.numberOfChannels !== this.#channels) {
      throw new StageFault(
        "unsupported",
        "The sound changes its sample rate or its channels midway, so it cannot be measured as one. Export it again.",
      );
    }
    const count = (time: number): number => Math.round(time * this.#rate);
    let first = Math.max(0, count(source.start - sample.timestamp));
    const end = Math.min(sample.numberOfFrames, count(source.end - sample.timestamp));
    if (first >= end) return;
    const due = count(played.start + sample.timestamp - source.start) + first;
    const step = due - (this.#position ??= due);
    if (step > count(JITTER_S)) yield* this.#silence(step);
    if (step < -count(JITTER_S)) first -= step;
    if (first >= end) return;
    const frameCount = end - first;
    const block = this.#block(frameCount, false);
    for (let planeIndex = 0; planeIndex < this.#channels; planeIndex++) {
      const plane = block.planar.subarray(planeIndex * frameCount, (planeIndex + 1) * frameCount);
      sample.copyTo(plane, { planeIndex, format: "f32-planar", frameOffset: first, frameCount });
    }
    yield block;
  }

  /** Takes what lies past the edit's end, and holds it back while it may be padding. */
  *addOverrun(sample: AudioSample, { source, played }: Edit): Generator<AudioBlock> {
    const beyond = ({ end }: Span): Span => ({ start: end, end: Infinity });
    this.#overrun.push(...this.add(sample, { source: beyond(source), played: beyond(played) }));
    if (sample.timestamp > source.end + LONGEST_PADDING_S) yield* this.#overrun.splice(0);
  }

  *#silence(frames: number): Generator<AudioBlock> {
    if (frames > LONGEST_HOLE_S * this.#rate) {
      throw new StageFault("malformed", "The sound track's timestamps jump by more than an hour. Export it again.");
    }
    for (let left = frames; left > 0; left -= this.#rate) yield this.#block(Math.min(left, this.#rate), true);
  }

  #block(frames: number, isFill: boolean): AudioBlock {
    const position = this.#position ?? 0;
    this.#position = position + frames;
    const planar = new Float32Array(frames * this.#channels);
    return { sampleRate: this.#rate, channels: this.#channels, start: position / this.#rate, planar, isFill };
  }
}
