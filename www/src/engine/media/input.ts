/** A file opened with Mediabunny, the first backend's demuxer. */
import { ADTS, BlobSource, FLAC, Input, MATROSKA, MP3, MP4, OGG, QTFF, WAVE, WEBM } from "mediabunny";
import type { MendedHeader } from "#core";
import { faultOf, requireUnchanged } from "../fault.ts";

/** A stream reads on by megabytes wherever it is opened, so packets that lie far apart are read one by one. */
export function openInput(file: Blob, { isSparse = false } = {}): Input {
  const source = new BlobSource(file, { useStreamReader: !isSparse });
  return new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA, WAVE, OGG, FLAC, MP3, ADTS] });
}

/** Lets through an error that is about the file's bytes being out of reach, and not about what they hold. */
export async function throwIfUnreadable(file: Blob, error: unknown): Promise<void> {
  if (faultOf(error).kind !== "internal") throw error;
  // A stream of a file that has changed fails with a bare network error, while a plain read names the cause.
  await requireUnchanged(file);
}

export function bytesOf(source: AllowSharedBufferSource = new ArrayBuffer(0)): Uint8Array {
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** The file as the demuxers must be given it, which differs for a WAV whose header was never finished. */
export function withHeader(file: Blob, header: MendedHeader | null | undefined): Blob {
  return header ? new Blob([new Uint8Array(header.bytes), file.slice(header.replaces)]) : file;
}
