/** The first backend: Mediabunny demuxes, and the browser decodes. */
import { EncodedPacketSink, IsobmffInputFormat, type Input, type InputTrack } from "mediabunny";
import type { Attempt, Playback } from "#core";
import { EPSILON_S, type Backend, type Frame, type Packet, type Samples } from "../backend.ts";
import { openInput, throwIfUnreadable } from "../input.ts";
import { decodeAudio } from "./audio.ts";
import { decodeVideo } from "./video.ts";
import { IS_FIREFOX, IS_WEBKIT_GTK } from "./browsers.ts";

const TIMES_ONLY = { metadataOnly: true };

/** In a file of this many bytes a second, the picture keeps the sound's packets far apart. */
const SPARSE_SOUND_FROM = 10e6;

/** None for a track that Mediabunny does not find, or whose codec it does not know. */
export async function openMediabunny(file: Blob, playback: Playback): Promise<Backend | undefined> {
  const trackOf = async (from: Input): Promise<InputTrack | undefined> =>
    (await from.getTracks()).find(({ id }) => id === playback.track_id);
  let input = openInput(file);
  try {
    let track = await trackOf(input);
    if (track?.isAudioTrack() && file.size > SPARSE_SOUND_FROM * playback.timing.end && (await isIndexed(input))) {
      input.dispose();
      track = await trackOf((input = openInput(file, { isSparse: true })));
    }
    if ((track?.isVideoTrack() || track?.isAudioTrack()) && (await track.getDecoderConfig())) {
      // FFmpeg decodes these too, if an extension cannot be fetched.
      await loadExtension(await track.getCodec()).catch(() => undefined);
      return new MediabunnyBackend(track, playback, !(await misreads(track)) && (await track.canDecode()));
    }
  } catch (error) {
    await throwIfUnreadable(file, error);
  }
  input.dispose();
  return undefined;
}

/** Other containers are read through to find a track's packets. */
async function isIndexed(input: Input): Promise<boolean> {
  return (await input.getFormat()) instanceof IsobmffInputFormat;
}

/**
 * WebKitGTK accepts Vorbis, and then blocks the one thread that decodes all sound for good. Other browsers differ on the
 * order of its channels, where it has more than two.
 */
async function misreads(track: InputTrack): Promise<boolean> {
  if (!track.isAudioTrack() || (await track.getCodec()) !== "vorbis") return false;
  return IS_WEBKIT_GTK || (await track.getNumberOfChannels()) > 2;
}

/** Decoders that browsers lack. They are large, so each is fetched only for a file that needs it. */
async function loadExtension(codec: string | null): Promise<void> {
  // Each starts workers of its own, which now and then locks up Firefox's worker for good. FFmpeg decodes there.
  if (IS_FIREFOX) return;
  if (codec === "prores") (await import("@mediabunny/prores")).registerProresDecoder();
  if (codec === "ac3" || codec === "eac3") (await import("@mediabunny/ac3")).registerAc3Decoder();
}

class MediabunnyBackend implements Backend {
  readonly browserDecodes: boolean;
  readonly #track: InputTrack;
  readonly #playback: Playback;
  readonly #packets: EncodedPacketSink;

  constructor(track: InputTrack, playback: Playback, browserDecodes: boolean) {
    this.#track = track;
    this.#playback = playback;
    this.#packets = new EncodedPacketSink(track);
    this.browserDecodes = browserDecodes;
  }

  async *packets(): AsyncGenerator<Packet> {
    for await (const { timestamp, duration, type, data, sideData } of this.#packets.packets()) {
      yield { timestamp, duration, isKey: type === "key", data, alpha: sideData.alpha ?? new Uint8Array() };
    }
  }

  async keyFrameAt(time: number): Promise<number | undefined> {
    return (await this.#packets.getKeyPacket(time, TIMES_ONLY))?.timestamp;
  }

  async keyFrameAfter(time: number, isClosed = false): Promise<number | undefined> {
    const packets = this.#packets;
    let key = (await packets.getKeyPacket(time, TIMES_ONLY)) ?? (await packets.getFirstKeyPacket(TIMES_ONLY));
    for (; key; key = await packets.getNextKeyPacket(key, TIMES_ONLY)) {
      if (key.timestamp <= time + EPSILON_S) continue;
      if (!isClosed) return key.timestamp;
      const [next, verified] = await Promise.all([
        packets.getNextPacket(key, TIMES_ONLY),
        packets.getPacket(key.timestamp + EPSILON_S, { verifyKeyPackets: true }),
      ]);
      if (verified?.type === "key" && !(next && next.timestamp < key.timestamp)) return key.timestamp;
    }
    return undefined;
  }

  async *frames(attempt: Attempt, stop: AbortSignal): AsyncGenerator<Frame, void> {
    if (this.#track.isVideoTrack()) yield* decodeVideo(this.#track, this.#playback, attempt, stop);
  }

  async *samples({ range }: Attempt, stop: AbortSignal): AsyncGenerator<Samples, void> {
    if (this.#track.isAudioTrack()) yield* decodeAudio(this.#track, range, stop);
  }

  close(): void {
    this.#track.input.dispose();
  }
}
