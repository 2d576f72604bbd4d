/** Sound from the file's decoder, through the core's `SoundMender`, to one of Mediabunny's encoders. */
import { AudioSample, AudioSampleSource, type AudioEncodingConfig, type InputAudioTrack } from "mediabunny";
import { SoundMender, mendedBitrate, type SoundWork } from "#extra";
import { StageFault } from "../fault.ts";
import type { AudioBlock } from "../media/audio.ts";
import { programmeBlocks, routeDuration, type Losses } from "../media/programme.ts";
import type { Workshop } from "./workshop.ts";

const PROGRESS_EVERY_MS = 100;
/** A track's bitrate is taken from this many of its first packets. */
const PACKETS_SAMPLED = 2000;

export interface MendedBlock {
  /** When the first block of all plays. */
  start: number;
  /** Samples in each channel before this block. */
  frame: number;
  sampleRate: number;
  channels: number;
  interleaved: Float32Array;
}

/** Rehearses if need be. The mender is then ready for `mendedBlocks`, if there is anything for it to do. */
export async function prepare(work: SoundWork, file: File, mender: SoundMender, workshop: Workshop): Promise<boolean> {
  if (mender.needsRehearsal()) {
    for await (const { sampleRate, channels, planar } of decoded(work, file, workshop, "trying the limiter")) {
      mender.rehearse(sampleRate, channels, planar);
    }
  }
  return mender.settle();
}

/** Yields a block for each of the work's tracks at a time. */
export async function* mendedBlocks(
  work: SoundWork,
  file: File,
  mender: SoundMender,
  workshop: Workshop,
): AsyncGenerator<MendedBlock[], void> {
  let first: Pick<AudioBlock, "start" | "sampleRate"> | undefined;
  let frame = 0;
  function* ready(): Generator<MendedBlock[]> {
    const { start = 0, sampleRate = 0 } = first ?? {};
    const blocks = work.route.tracks.map((_, track) => ({
      start,
      frame,
      sampleRate,
      channels: mender.channelsOf(track),
      interleaved: mender.interleaved(track),
    }));
    const frames = blocks[0]?.interleaved.length ? blocks[0].interleaved.length / blocks[0].channels : 0;
    frame += frames;
    if (frames > 0) yield blocks;
  }
  for await (const block of decoded(work, file, workshop, "encoding the sound")) {
    first ??= block;
    mender.push(block.sampleRate, block.channels, block.planar);
    yield* ready();
  }
  mender.flush();
  yield* ready();
}

async function* decoded(
  { route }: SoundWork,
  file: File,
  workshop: Workshop,
  activity: string,
): AsyncGenerator<AudioBlock> {
  const losses: Losses = { damaged: [], gaps: [] };
  let progressDue = 0;
  for await (const block of programmeBlocks(file, route, losses)) {
    if (performance.now() >= progressDue) {
      workshop.progress(block.start / routeDuration(route), activity);
      progressDue = performance.now() + PROGRESS_EVERY_MS;
    }
    yield block;
  }
  if (losses.damaged.length > 0)
    throw new StageFault("malformed", "Part of the sound is damaged, and a copy would hide that.");
}

/**
 * Browsers lack most of these encoders, and each is fetched on first use. They are used even where a browser has its own,
 * so that a file gives the same copy everywhere.
 */
export async function encoderFor(
  name: string,
  track: InputAudioTrack,
  more: Partial<AudioEncodingConfig> = {},
): Promise<{ source: AudioSampleSource; bitrate?: number }> {
  const codec = name === "PCM" ? await track.getCodec() : (name.toLowerCase() as "aac" | "flac" | "mp3" | "opus");
  if (!codec) throw new StageFault("unsupported", "Vera does not write this kind of PCM.");
  if (codec === "aac") (await import("@mediabunny/aac-encoder")).registerAacEncoder();
  if (codec === "mp3") (await import("@mediabunny/mp3-encoder")).registerMp3Encoder();
  if (codec === "flac") (await import("@mediabunny/flac-encoder")).registerFlacEncoder();
  if (name === "PCM" || codec === "flac") return { source: new AudioSampleSource({ codec, ...more }) };
  const { averageBitrate } = await track.computePacketStats(PACKETS_SAMPLED);
  const bitrate = mendedBitrate(averageBitrate, await track.getSampleRate(), await track.getNumberOfChannels());
  return { source: new AudioSampleSource({ codec, bitrate, ...more }), bitrate };
}

/** `origin` is the encoder's time for the first block of all. */
export async function encode(source: AudioSampleSource, block: MendedBlock, origin: number): Promise<void> {
  const { interleaved: data, channels: numberOfChannels, sampleRate, frame } = block;
  const sample = new AudioSample({
    data,
    format: "f32",
    numberOfChannels,
    sampleRate,
    timestamp: origin + frame / sampleRate,
  });
  await source.add(sample).finally(() => sample.close());
}
