/** Starts video decoders, with the workarounds that Mediabunny's own do not cover. */
import { EncodedPacketSink, VideoSampleSink, canDecodeVideo } from "mediabunny";
import type { EncodedPacket, InputVideoTrack, PacketRetrievalOptions, VideoSample } from "mediabunny";
import type { hasBlankedSlice } from "#core";
import { HAIR_S } from "./clock.ts";
import type { Decoding } from "./recover.ts";
import { until } from "./stall.ts";

const SOFTWARE = { hardwareAcceleration: "prefer-software" } as const;
const IDR_SLICE = 5;
/** Where a codec's configuration record says how many bytes give the length of each unit in a packet. */
const LENGTH_FIELD: Record<string, number> = { avc: 4, hevc: 21 };
/** No frame is stored further than this from its place in the order shown. */
const MOST_REORDERED = 16;

/** With `isBlanked`, a packet that it finds damaged is an error, although a decoder would paint over it. */
export async function videoDecoding(
  file: Blob,
  track: InputVideoTrack,
  isBlanked?: typeof hasBlankedSlice,
): Promise<Decoding<VideoSample>> {
  const [codec, config] = [await track.getCodec(), await track.getDecoderConfig()];
  const hasSoftware = codec && (await canDecodeVideo(codec, { ...config, ...SOFTWARE }));
  const lengthField = config?.description && bytesOf(config.description)[LENGTH_FIELD[codec ?? ""] ?? -1];
  const lengthBytes = lengthField === undefined ? 0 : (lengthField & 3) + 1;
  const isDamaged = ({ data }: EncodedPacket): boolean =>
    Boolean(lengthBytes && isBlanked?.(data, lengthBytes, codec === "hevc"));

  const open: Decoding<VideoSample>["open"] = async function* (start, end, isRetry, stop) {
    const stored = new EncodedPacketSink(track);
    const key = lengthBytes ? ((await stored.getKeyPacket(start)) ?? (await stored.getFirstKeyPacket())) : null;
    if (key && isDamaged(key)) throw new Error("the key frame is damaged");
    // A retry also stops trusting the container's word that such a frame is one to start from.
    const isOpenGop = key && codec === "avc" && !isRetry && !isIdr(key.data, lengthBytes);
    const packets = new Feed(track, isOpenGop ? key : null, end, isDamaged);
    const sink = new VideoSampleSink(track, isRetry && hasSoftware ? SOFTWARE : {});
    // Mediabunny's own hook, which its types leave out.
    Object.assign(sink, { _createPacketSink: () => packets });
    for await (const sample of until(stop, sink.samples(start, end))) {
      if (sample.timestamp < packets.soundUntil) yield sample;
      else sample.close();
    }
    if (packets.soundUntil < end) throw new Error("a packet is damaged");
  };
  return { file, track, open };
}

export function bytesOf(source: AllowSharedBufferSource): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

function isIdr(packet: Uint8Array, lengthBytes: number): boolean {
  for (let at = 0; at + lengthBytes < packet.length;) {
    const length = packet.subarray(at, at + lengthBytes).reduce((number, byte) => number * 256 + byte, 0);
    if (((packet[at + lengthBytes] ?? 0) & 0x1f) === IDR_SLICE) return true;
    at += lengthBytes + length;
  }
  return false;
}

/** The packets for one decoder. They end before the first that is damaged, so every frame up to it comes out. */
class Feed extends EncodedPacketSink {
  /** The time of the first frame that damage has kept from the decoder. */
  soundUntil = Infinity;
  readonly #stored: EncodedPacketSink;
  readonly #recoveryPoint: EncodedPacket | null;
  readonly #end: number;
  readonly #isDamaged: (packet: EncodedPacket) => boolean;

  /**
   * An H.264 file trimmed by stream copy may begin at a recovery point. Mediabunny will not start there in Chromium,
   * and elsewhere gives later frames the times of the leading ones that the decoder drops.
   */
  constructor(
    track: InputVideoTrack,
    recoveryPoint: EncodedPacket | null,
    end: number,
    isDamaged: (packet: EncodedPacket) => boolean,
  ) {
    super(track);
    this.#stored = new EncodedPacketSink(track);
    this.#recoveryPoint = recoveryPoint;
    this.#end = end;
    this.#isDamaged = isDamaged;
  }

  override async getKeyPacket(time: number, options?: PacketRetrievalOptions): Promise<EncodedPacket | null> {
    return this.#recoveryPoint ?? this.#stored.getKeyPacket(time, options);
  }

  override getFirstKeyPacket(options?: PacketRetrievalOptions): Promise<EncodedPacket | null> {
    return this.#stored.getFirstKeyPacket(options);
  }

  override async getNextPacket(after: EncodedPacket, options?: PacketRetrievalOptions): Promise<EncodedPacket | null> {
    const earliest = this.#recoveryPoint?.timestamp ?? -Infinity;
    let packet = await this.#stored.getNextPacket(after, options);
    while (packet && packet.timestamp < earliest) packet = await this.#stored.getNextPacket(packet, options);
    // Mediabunny would decode on until a frame past the end came out.
    if (packet?.type === "key" && packet.timestamp >= this.#end && (await this.#earliestFrom(packet)) >= this.#end) {
      return null;
    }
    if (!packet || !this.#isDamaged(packet)) return packet;
    this.soundUntil = Math.min(this.soundUntil, (await this.#earliestFrom(packet)) - HAIR_S);
    return null;
  }

  /** The time of the first frame shown, of this packet and all that follow it. */
  async #earliestFrom(first: EncodedPacket): Promise<number> {
    let earliest = Infinity;
    let packet: EncodedPacket | null = first;
    for (let count = 0; packet && count <= MOST_REORDERED; count++) {
      earliest = Math.min(earliest, packet.timestamp);
      packet = await this.#stored.getNextPacket(packet, { metadataOnly: true });
    }
    return earliest;
  }
}
