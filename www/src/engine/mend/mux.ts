/** A WebM, MKV, MP3, Ogg, FLAC or fragmented MP4, muxed again by Mediabunny. Packets that need no mend are copied. */
import * as bunny from "mediabunny";
import { SoundMender, isLocationTag, refuseLossInMuxing, type MediaWork, type Piece, type SoundWork } from "#extra";
import { StageFault } from "../fault.ts";
import { openInput } from "../media/input.ts";
import { encode, encoderFor, mendedBlocks, prepare } from "./sound.ts";
import { together, type Made, type PartWriter, type Workshop } from "./workshop.ts";

const CHUNK_BYTES = 2 << 20;

/** Adds a little more to its tracks at each step, and yields how far it has come. */
type Lane = AsyncGenerator<number, void>;

interface Sound {
  work: SoundWork;
  mender: SoundMender;
  isChanged: boolean;
  sources: bunny.AudioSampleSource[];
  bitrate?: number;
}

export async function mux(work: MediaWork, file: File, part: PartWriter, workshop: Workshop): Promise<Made> {
  refuseLossInMuxing(file);
  const sounds: Sound[] = [];
  for (const sound of work.sounds) {
    const mender = new SoundMender(sound);
    sounds.push({ work: sound, mender, isChanged: await prepare(sound, file, mender, workshop), sources: [] });
  }
  const outcome = (): Made["outcome"] =>
    together([
      { done: work.done, sound_moved_s: work.main_shift_s },
      ...sounds.map((it) => it.mender.outcome(it.bitrate)),
    ]);
  const changed = sounds.filter(({ isChanged }) => isChanged);
  if (work.done.length + changed.length === 0) return { outcome: outcome() };

  const input = openInput(file);
  const pieces: Piece[] = [];
  const output = new bunny.Output({ format: formatLike(await input.getFormat()), target: targetOf(part, pieces) });
  const tags = await input.getMetadataTags();
  output.setMetadataTags({ ...tags, raw: tags.raw && (work.removes_location ? withoutPlaces(tags.raw) : tags.raw) });
  const shiftOf = (id: number): number => work.shifts.find(([track]) => track === id)?.[1] ?? 0;
  const lanes = changed.map((sound) => encoding(sound, file, shiftOf, workshop));
  for (const track of await input.getTracks()) {
    const sound = changed.find(({ work }) => work.route.tracks.some(({ track_id }) => track_id === track.id));
    if (!sound || !track.isAudioTrack()) {
      lanes.push(await copying(track, output, shiftOf(track.id)));
      continue;
    }
    const place = sound.work.route.tracks.findIndex(({ track_id }) => track_id === track.id);
    const { source, bitrate } = await encoderFor(sound.work.codecs[place] ?? "", track);
    [sound.sources[place], sound.bitrate] = [source, bitrate];
    output.addAudioTrack(source, await describe(track));
  }
  await output.start();
  await inStep(lanes);
  await output.finalize();
  await part.close();
  return { pieces, outcome: outcome() };
}

function formatLike(format: bunny.InputFormat): bunny.OutputFormat {
  if (format === bunny.WEBM) return new bunny.WebMOutputFormat();
  if (format === bunny.MATROSKA) return new bunny.MkvOutputFormat();
  if (format === bunny.MP3) return new bunny.Mp3OutputFormat();
  if (format === bunny.OGG) return new bunny.OggOutputFormat();
  if (format === bunny.FLAC) return new bunny.FlacOutputFormat();
  return new (format === bunny.QTFF ? bunny.MovOutputFormat : bunny.Mp4OutputFormat)({ fastStart: "fragmented" });
}

/** ID3 keeps the tags that it has no name for under one. */
function withoutPlaces<Tags extends object>(tags: Tags): Tags {
  const kept = Object.entries(tags).filter(([name]) => !isLocationTag(name) && name !== "loci");
  return Object.fromEntries(
    kept.map(([name, value]) => [name, name === "TXXX" ? withoutPlaces(Object(value)) : value]),
  ) as Tags;
}

/** A muxer goes back to fill in its headers. A part is only added to, so what is written later takes the earlier's place. */
function targetOf(part: PartWriter, pieces: Piece[]): bunny.StreamTarget {
  const within = (from: number, to: number): Piece[] => {
    let at = 0;
    return pieces.flatMap((piece) => {
      const [start, end] = [Math.max(from - at, 0), Math.min(to - at, piece.length)];
      at += piece.length;
      return end > start ? { ...piece, start: piece.start + start, length: end - start } : [];
    });
  };
  const write = ({ data, position }: bunny.StreamTargetChunk): Promise<void> => {
    const written = { part: part.part, start: part.length, length: data.length };
    const [before, after, last] = [within(0, position), within(position + data.length, Infinity), pieces.at(-1)];
    if (before.reduce((sum, { length }) => sum + length, 0) < position) throw new Error("the muxer left a hole");
    if (
      last &&
      after.length === 0 &&
      before.at(-1)?.length === last.length &&
      last.start + last.length === part.length
    ) {
      last.length += data.length;
    } else pieces.splice(0, pieces.length, ...before, written, ...after);
    part.write(data);
    return part.drain();
  };
  return new bunny.StreamTarget(new WritableStream({ write }), { chunked: true, chunkSize: CHUNK_BYTES });
}

async function describe(track: bunny.InputTrack): Promise<bunny.BaseTrackMetadata> {
  const language = await track.getLanguageCode();
  return {
    languageCode: /^[a-z]{3}$/.test(language) ? language : undefined,
    name: (await track.getName()) ?? undefined,
    disposition: await track.getDisposition(),
  };
}

async function copying(track: bunny.InputTrack, output: bunny.Output, shiftS: number): Promise<Lane> {
  async function* packets(add: (packet: bunny.EncodedPacket) => Promise<void>, close: () => void): Lane {
    for await (const packet of new bunny.EncodedPacketSink(track).packets()) {
      await add(packet.clone({ timestamp: packet.timestamp + shiftS }));
      yield packet.timestamp + shiftS;
    }
    close();
  }
  if (track.isVideoTrack()) {
    const [codec, decoderConfig] = [await track.getCodec(), await track.getDecoderConfig()];
    if (codec && decoderConfig) {
      const source = new bunny.EncodedVideoPacketSource(codec);
      const shape = { rotation: await track.getRotation(), flip: await track.getFlip() };
      output.addVideoTrack(source, {
        ...(await describe(track)),
        ...shape,
        canBeTransparent: await track.canBeTransparent(),
      });
      return packets(
        (packet) => source.add(packet, { decoderConfig }),
        () => source.close(),
      );
    }
  } else if (track.isAudioTrack()) {
    const [codec, decoderConfig] = [await track.getCodec(), await track.getDecoderConfig()];
    if (codec && decoderConfig) {
      const source = new bunny.EncodedAudioPacketSource(codec);
      output.addAudioTrack(source, await describe(track));
      return packets(
        (packet) => source.add(packet, { decoderConfig }),
        () => source.close(),
      );
    }
  }
  throw new StageFault("unsupported", "A copy of this file would lose one of its tracks.");
}

async function* encoding(
  { work, mender, sources }: Sound,
  file: File,
  shiftOf: (id: number) => number,
  workshop: Workshop,
): Lane {
  // The copied packets are on the demuxer's clock, and the blocks on the player's.
  const ahead = work.route.tracks.map(
    ({ track_id, edits: [first] }) => shiftOf(track_id) + (first ? first.source.start - first.played.start : 0),
  );
  for await (const blocks of mendedBlocks(work, file, mender, workshop)) {
    for (const [place, block] of blocks.entries()) {
      const [source, origin] = [sources[place], block.start + (ahead[place] ?? 0)];
      if (source) await encode(source, block, origin);
      yield origin + block.frame / block.sampleRate;
    }
  }
  for (const source of sources) source.close();
}

/** The lane that is furthest behind goes next, so that the muxer holds little. */
async function inStep(lanes: Lane[]): Promise<void> {
  const running = lanes.map((lane) => ({ lane, time: -Infinity }));
  for (let next; (next = running.sort((a, b) => a.time - b.time)[0]);) {
    const { value } = await next.lane.next();
    if (value === undefined) running.shift();
    else next.time = value;
  }
}
