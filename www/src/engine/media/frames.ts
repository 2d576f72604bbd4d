/** Single frames, as a player shows them. All of this works in a worker and on the page. */
import { EncodedPacketSink, type VideoSample } from "mediabunny";
import { newCanvas } from "../canvas.ts";
import { StageFault } from "../fault.ts";
import { sourceTime } from "./clock.ts";
import { openInput, videoTrack } from "./input.ts";
import { mainTracksOf } from "./playback.ts";
import { recovering, type Damage, type Decoding } from "./recover.ts";
import { videoDecoding } from "./video-decoder.ts";

export interface VideoFrames {
  /** As displayed. */
  width: number;
  height: number;
  /**
   * The frame on screen at a time of the player's clock: upright, with square pixels, and the caller's to keep.
   * Undefined where the file is damaged. Rising times are the fastest.
   */
  frameAt(time: number, width?: number): Promise<OffscreenCanvas | undefined>;
  close(): void;
}

/** Rejects with a `StageFault` when the browser cannot decode the picture. */
export async function openFrames(file: Blob): Promise<VideoFrames> {
  const { video } = await mainTracksOf(file);
  if (!video) throw new StageFault("unsupported", "The file has no picture.");
  const input = openInput(file);
  try {
    const track = await videoTrack(file, input, video);
    const [width, height] = [await track.getDisplayWidth(), await track.getDisplayHeight()];
    const cursor = new Cursor(await videoDecoding(file, track));
    let turn: Promise<unknown> = Promise.resolve();
    return {
      width,
      height,
      frameAt(time, wanted = width) {
        const frame = turn.then(async () => {
          const sample = await cursor.seek(sourceTime(video.edits, time));
          return sample && draw(sample, wanted, (wanted * height) / width);
        });
        turn = frame.catch(() => undefined);
        return frame;
      },
      close: () => void turn.then(() => cursor.close()).finally(() => input.dispose()),
    };
  } catch (error) {
    input.dispose();
    throw error;
  }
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

function draw(sample: VideoSample, width: number, height: number): OffscreenCanvas {
  const context = newCanvas(width, height, { alpha: false });
  sample.drawWithFit(context, { fit: "fill" });
  return context.canvas;
}

/** A running decoder, which starts again only to go back, or to leap to a later key frame. */
class Cursor {
  readonly #decoding: Decoding<VideoSample>;
  #samples: AsyncGenerator<VideoSample | Damage> | undefined;
  #shown: VideoSample | Damage | undefined;
  #next: VideoSample | Damage | undefined;

  constructor(decoding: Decoding<VideoSample>) {
    this.#decoding = decoding;
  }

  async seek(time: number): Promise<VideoSample | undefined> {
    if (!(await this.#leadsTo(time))) await this.#restart(time);
    while (this.#next && startOf(this.#next) <= time) await this.#step();
    return this.#shown && "timestamp" in this.#shown ? this.#shown : undefined;
  }

  async close(): Promise<void> {
    [this.#shown, this.#next].forEach(release);
    this.#shown = this.#next = undefined;
    await this.#samples?.return(undefined);
  }

  async #leadsTo(time: number): Promise<boolean> {
    if (!this.#shown || startOf(this.#shown) > time) return false;
    const key = await new EncodedPacketSink(this.#decoding.track).getKeyPacket(time, { metadataOnly: true });
    return !key || !this.#next || key.timestamp <= startOf(this.#next);
  }

  async #restart(start: number): Promise<void> {
    await this.close();
    this.#samples = recovering(this.#decoding, { start, end: Infinity });
    await this.#step();
    await this.#step();
  }

  async #step(): Promise<void> {
    const next = (await this.#samples?.next())?.value as VideoSample | Damage | undefined;
    release(this.#shown);
    [this.#shown, this.#next] = [this.#next, next];
  }
}

function startOf(item: VideoSample | Damage): number {
  return "damaged" in item ? item.damaged.start : item.timestamp;
}

function release(item: VideoSample | Damage | undefined): void {
  if (item && "close" in item) item.close();
}
