/** An MP4, MOV or WAV whose own structure the core keeps. Only new sound is made here. */
import { Mp4OutputFormat, NullTarget, Output, type InputAudioTrack } from "mediabunny";
import {
  PcmEncoder,
  SoundMender,
  rewriteMedia,
  type MediaWork,
  type MendOutcome,
  type NewTrack,
  type SoundWork,
} from "#extra";
import { StageFault, faultOf, isOfTheContent } from "../fault.ts";
import { bytesOf, openInput } from "../media/input.ts";
import { encode, encoderFor, mendedBlocks, prepare, type MendedBlock } from "./sound.ts";
import { PartWriter, together, type Made, type Workshop } from "./workshop.ts";

/** The encoder's clock starts here, so that the packets of its priming come before the sound and after zero. */
const ORIGIN_S = 1;

interface TrackEncoder {
  bitrate?: number;
  add(block: MendedBlock): Promise<void>;
  finish(): Promise<Pick<NewTrack, "packets" | "description" | "priming">>;
}

export async function patch(work: MediaWork, file: File, part: PartWriter, workshop: Workshop): Promise<Made> {
  const outcomes: Partial<MendOutcome>[] = [{ done: work.done, sound_moved_s: work.main_shift_s }];
  const tracks: NewTrack[] = [];
  let lastPart = part.part;
  for (const sound of work.sounds) {
    const mender = new SoundMender(sound);
    try {
      const parts = sound.route.tracks.map(() => new PartWriter(workshop, ++lastPart));
      const encoded =
        (await prepare(sound, file, mender, workshop)) && (await encodeTracks(sound, file, mender, parts, workshop));
      tracks.push(...(encoded ? encoded.tracks : []));
      outcomes.push(mender.outcome(encoded ? encoded.bitrate : undefined));
    } catch (error) {
      // What is without loss can still be done.
      if (!isOfTheContent(error)) throw error;
      outcomes.push(mender.failed(faultOf(error).message));
    }
  }
  const outcome = together(outcomes);
  if (outcome.done.length === 0) return { outcome };
  const rewritten = rewriteMedia(file, work, tracks);
  const pieces = rewritten.pieces();
  await part.close(rewritten.intoNewBytes());
  return { pieces, outcome };
}

async function encodeTracks(
  sound: SoundWork,
  file: File,
  mender: SoundMender,
  parts: PartWriter[],
  workshop: Workshop,
): Promise<{ tracks: NewTrack[]; bitrate?: number }> {
  const found = await openInput(file).getAudioTracks();
  const lanes = await Promise.all(
    parts.map(async (part, place) => {
      const track = found.find(({ id }) => id === sound.route.tracks[place]?.track_id);
      if (!track) throw new StageFault("unsupported", "Vera does not write this kind of sound.");
      const encoder = await (sound.codecs[place] === "PCM" ? pcm : aac)(track, part);
      return { id: track.id, part, encoder, last: undefined as MendedBlock | undefined };
    }),
  );
  for await (const blocks of mendedBlocks(sound, file, mender, workshop)) {
    for (const [place, lane] of lanes.entries()) {
      lane.last = blocks[place];
      if (lane.last) await lane.encoder.add(lane.last);
      await lane.part.drain();
    }
  }
  const tracks: NewTrack[] = [];
  for (const { id, part, encoder, last } of lanes) {
    if (!last) throw new StageFault("malformed", "No sound could be decoded.");
    const { start, frame, sampleRate, channels, interleaved } = last;
    const coded = await encoder.finish();
    await part.close();
    const frames = frame + interleaved.length / channels;
    tracks.push({
      ...coded,
      id,
      part: part.part,
      bytes: part.length,
      sample_rate: sampleRate,
      channels,
      start,
      frames,
    });
  }
  return { tracks, bitrate: lanes[0]?.encoder.bitrate };
}

async function pcm(track: InputAudioTrack, part: PartWriter): Promise<TrackEncoder> {
  const encoder = new PcmEncoder((await track.getCodec()) ?? "");
  return {
    add: async ({ interleaved }) => part.write(encoder.encode(interleaved)),
    finish: async () => ({ packets: [], description: [], priming: 0 }),
  };
}

async function aac(track: InputAudioTrack, part: PartWriter): Promise<TrackEncoder> {
  const coded = { packets: [] as number[], description: [] as number[], priming: 0 };
  const { source, bitrate } = await encoderFor("AAC", track, {
    onEncodedPacket({ data, timestamp }, { decoderConfig } = {}) {
      if (decoderConfig && coded.packets.length === 0) {
        coded.description = [...bytesOf(decoderConfig.description)];
        coded.priming = Math.round((ORIGIN_S - timestamp) * decoderConfig.sampleRate);
      }
      coded.packets.push(data.length);
      part.write(data);
    },
  });
  // An encoder runs only inside an output. This one holds a fragment at a time, and writes nowhere.
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "fragmented" }), target: new NullTarget() });
  output.addAudioTrack(source);
  await output.start();
  return {
    bitrate,
    add: (block) => encode(source, block, ORIGIN_S),
    finish: () => output.finalize().then(() => coded),
  };
}
