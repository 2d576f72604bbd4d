/** Single frames of a video or an animation, in a worker or on the page. */
import type { Remote } from "comlink";
import { newCanvas } from "../canvas.ts";
import { StageFault } from "../fault.ts";
import { startThread } from "../pool.ts";
import type { StageApi } from "../stage.worker.ts";
import { IS_WORKER, mainTracksOf } from "./playback.ts";

export interface VideoFrames {
  /** As displayed. */
  width: number;
  height: number;
  /**
   * The frame on screen at a time of the player's clock: upright, with square pixels, and the caller's to keep.
   * Undefined where the file is damaged. Rejects with a `StageFault` when no decoder takes the picture. Rising times are
   * the fastest.
   */
  frameAt(time: number, width?: number): Promise<OffscreenCanvas | undefined>;
  close(): void;
}

export interface Cursor {
  frameAt(time: number, width: number): Promise<OffscreenCanvas | undefined>;
  close(): unknown;
}

export async function openFrames(file: Blob): Promise<VideoFrames> {
  const { video } = await mainTracksOf(file);
  if (!video) throw new StageFault("unsupported", "The file has no picture.");
  const { width, height } = video;
  const cursor: Cursor = IS_WORKER
    ? await (await import("./drawn-frames.ts")).openDrawnFrames(file, video)
    : await openInWorker((api) => api.beginFrames(file, video));
  let turn: Promise<unknown> = Promise.resolve();
  return {
    width,
    height,
    frameAt(time, wanted = width) {
      const frame = turn.then(() => cursor.frameAt(time, wanted));
      turn = frame.catch(() => undefined);
      return frame;
    },
    close: () => void turn.then(() => cursor.close()),
  };
}

export async function openAnimation(file: Blob): Promise<Cursor> {
  if (!IS_WORKER) return openInWorker((api) => api.beginAnimation(file));
  return new (await import("../images/animation-cursor.ts")).AnimationCursor(file);
}

async function openInWorker(begin: (api: Remote<StageApi>) => Promise<void>): Promise<Cursor> {
  const thread = startThread();
  await thread.call(begin).catch((error: unknown) => (thread.end(), Promise.reject(error)));
  return {
    async frameAt(time, width) {
      const bitmap = await thread.call((api) => api.frameAt(time, width));
      if (!bitmap) return undefined;
      const context = newCanvas(bitmap.width, bitmap.height, { alpha: false });
      context.drawImage(bitmap, 0, 0);
      bitmap.close();
      return context.canvas;
    },
    close: () => thread.end(),
  };
}

/** The frames at `times`, each no larger than `longestSide`. */
export async function* framesAt(
  file: Blob,
  times: Iterable<number>,
  { longestSide = Infinity } = {},
): AsyncGenerator<{ time: number; canvas: OffscreenCanvas | undefined }> {
  const frames = await openFrames(file);
  const width = frames.width * Math.min(1, longestSide / Math.max(frames.width, frames.height));
  try {
    for (const time of times) yield { time, canvas: await frames.frameAt(time, width) };
  } finally {
    frames.close();
  }
}
