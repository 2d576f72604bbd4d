/** A file opened with Mediabunny, the demuxer that feeds the decoders. */
import { ADTS, BlobSource, FLAC, Input, MATROSKA, MP3, MP4, OGG, QTFF, WAVE, WEBM } from "mediabunny";
import type { InputAudioTrack, InputVideoTrack } from "mediabunny";
import type { Playback } from "#core";
import { StageFault, faultOf, requireUnchanged } from "../fault.ts";

export function openInput(file: Blob): Input {
  return new Input({ source: new BlobSource(file), formats: [MP4, QTFF, WEBM, MATROSKA, WAVE, OGG, FLAC, MP3, ADTS] });
}

/** Lets through an error that is about the file's bytes being out of reach, and not about what they hold. */
export async function throwIfUnreadable(file: Blob, error: unknown): Promise<void> {
  if (faultOf(error).kind !== "internal") throw error;
  // A stream of a file that has changed fails with a bare network error, while a plain read names the cause.
  await requireUnchanged(file);
}

export function videoTrack(file: Blob, input: Input, playback: Playback): Promise<InputVideoTrack> {
  return decodable(file, input.getVideoTracks(), playback, "picture");
}

export function audioTrack(file: Blob, input: Input, playback: Playback): Promise<InputAudioTrack> {
  return decodable(file, input.getAudioTracks(), playback, "sound");
}

async function decodable<Track extends InputVideoTrack | InputAudioTrack>(
  file: Blob,
  tracks: Promise<Track[]>,
  { track_id, codec }: Playback,
  part: "picture" | "sound",
): Promise<Track> {
  const name = [codec.name, codec.profile].filter(Boolean).join(" ");
  try {
    const track = (await tracks).find(({ id }) => id === track_id);
    const id = await track?.getCodec();
    await loadExtension(id).catch(() => {
      throw new StageFault("unsupported", `The ${codec.name} decoder could not be fetched. Go online, and retry.`);
    });
    await track?.getDecoderConfig();
    if (track && (await track.canDecode())) return track;
    throw new StageFault("unsupported", `This browser cannot decode the ${part} (${name}). ${remedy(id, part)}`);
  } catch (error) {
    await throwIfUnreadable(file, error);
    throw new StageFault("malformed", `The file's description of its ${part} (${name}) is corrupt.`);
  }
}

/** Decoders that browsers lack. They are large, so each is fetched only for a file that needs it. */
async function loadExtension(codec: string | null | undefined): Promise<void> {
  if (codec === "prores") (await import("@mediabunny/prores")).registerProresDecoder();
  if (codec === "ac3" || codec === "eac3") (await import("@mediabunny/ac3")).registerAc3Decoder();
}

function remedy(codec: string | null | undefined, part: "picture" | "sound"): string {
  const exportAgain = part === "picture" ? "export it as 8-bit H.264" : "export it as AAC-LC or PCM";
  if (!isSecureContext) return "Browsers only decode on a page that is served over HTTPS or from localhost.";
  if (codec === "hevc") {
    return `Check it in Safari, or in Chrome or Edge on a computer with an HEVC decoder, or ${exportAgain}.`;
  }
  if (!codec || codec === "dts" || codec === "truehd") return `Vera cannot in any browser: ${exportAgain}.`;
  return `Check it in a current Chrome or Edge on Windows or macOS, or ${exportAgain}.`;
}

/** For a decoder that accepted a track, and then gave none of it. */
export function nothingDecoded({ codec }: Playback, part: "picture" | "sound"): StageFault {
  return new StageFault(
    "unsupported",
    `This browser's ${codec.name} decoder gave none of the ${part}: the track is damaged, or is of a kind that the ` +
      `decoder lacks. Check it in another browser, or export it again.`,
  );
}
