/** Starts video decoders, with the workarounds that Mediabunny's own do not cover. */
import { EncodedPacketSink, VideoSampleSink, canDecodeVideo } from "mediabunny";
import type { EncodedPacket, InputVideoTrack, PacketRetrievalOptions, VideoSample } from "mediabunny";
import type { Decoding } from "./recover.ts";

const SOFTWARE = { hardwareAcceleration: "prefer-software" } as const;
const IDR_SLICE = 5;

export async function videoDecoding(file: Blob, track: InputVideoTrack): Promise<Decoding<VideoSample>> {
  const [codec, config] = [await track.getCodec(), await track.getDecoderConfig()];
  const hasSoftware = codec && (await canDecodeVideo(codec, { ...config, ...SOFTWARE }));
  const lengthBytes = codec === "avc" && config?.description ? ((bytesOf(config.description)[4] ?? 3) & 3) + 1 : 0;

  async function* open(start: number, end: number, isRetry: boolean): AsyncGenerator<VideoSample, void, unknown> {
    const options = isRetry && hasSoftware ? SOFTWARE : {};
    const packets = new EncodedPacketSink(track);
    const key = lengthBytes ? ((await packets.getKeyPacket(start)) ?? (await packets.getFirstKeyPacket())) : null;
    // A retry also stops trusting the container's word that such a frame is one to start from.
    const isOpenGop = key && !isRetry && !isIdr(key.data, lengthBytes);
    yield* (isOpenGop ? new OpenGopSink(track, key) : new VideoSampleSink(track, options)).samples(start, end);
  }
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

/**
 * H.264 from a recovery point, which is where a file trimmed by stream copy may begin. Mediabunny will not start there
 * in Chromium, and elsewhere gives later frames the times of the leading ones that the decoder drops.
 */
class OpenGopSink extends VideoSampleSink {
  readonly #packets: EncodedPacketSink;

  constructor(track: InputVideoTrack, key: EncodedPacket) {
    super(track);
    this.#packets = new (class extends EncodedPacketSink {
      override getKeyPacket(): Promise<EncodedPacket> {
        return Promise.resolve(key);
      }

      override async getNextPacket(after: EncodedPacket, options?: PacketRetrievalOptions) {
        let packet = await super.getNextPacket(after, options);
        while (packet && packet.timestamp < key.timestamp) packet = await super.getNextPacket(packet, options);
        return packet;
      }
    })(track);
  }

  /** Mediabunny's own hook, which its types leave out. */
  _createPacketSink(): EncodedPacketSink {
    return this.#packets;
  }
}
