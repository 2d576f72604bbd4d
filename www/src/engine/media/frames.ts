/** Single frames, as a player shows them. */
import { CanvasSink } from "mediabunny";
import { StageFault } from "../fault.ts";
import { sourceTime } from "./clock.ts";
import { openInput, throwIfUnreadable, videoTrack } from "./input.ts";
import { mainTracksOf } from "./playback.ts";

export interface FrameAt {
  /** The time that was asked for. */
  time: number;
  /** Upright, with square pixels, and the caller's to keep. Null where the file is damaged. */
  canvas: OffscreenCanvas | HTMLCanvasElement | null;
}

/**
 * The frame on screen at each time of the player's clock, no larger than `longestSide`. Rising times are the fastest.
 * Works in a worker and on the page. Throws a `StageFault` when the browser cannot decode the picture.
 */
export async function* framesAt(
  file: Blob,
  times: readonly number[],
  { longestSide = Infinity }: { longestSide?: number } = {},
): AsyncGenerator<FrameAt> {
  const { video } = await mainTracksOf(file);
  if (!video) throw new StageFault("unsupported", "The file has no picture.");
  const input = openInput(file);
  try {
    const track = await videoTrack(input, video);
    const [width, height] = [await track.getDisplayWidth(), await track.getDisplayHeight()];
    const scale = Math.min(1, longestSide / Math.max(width, height));
    const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
    const sink = new CanvasSink(track, { width: scaled(width), height: scaled(height), fit: "fill" });
    let canvases: ReturnType<CanvasSink["canvasesAtTimestamps"]> | undefined;
    for (const [index, time] of times.entries()) {
      const next = async (): Promise<FrameAt["canvas"] | undefined> => {
        // A failure spoils a whole run of frames, so the frame that it is blamed on is tried alone first.
        canvases ??= sink.canvasesAtTimestamps(times.slice(index).map((time) => sourceTime(video.edits, time)));
        try {
          return (await canvases.next()).value?.canvas ?? null;
        } catch (error) {
          await throwIfUnreadable(file, error);
          return (canvases = undefined);
        }
      };
      const alone = (): Promise<FrameAt["canvas"]> =>
        sink.getCanvas(sourceTime(video.edits, time)).then(
          (found) => found?.canvas ?? null,
          () => null,
        );
      yield { time, canvas: (await next()) ?? (await alone()) };
    }
  } finally {
    input.dispose();
  }
}
