/** Single frames, by the time at which a player shows them. It needs the core, so it runs in a worker. */
import { EditList, type Playback } from "#core";
import type { Frame } from "./backend.ts";
import { Track, type Damage } from "./track.ts";

/** Decoding this far on costs less than looking for a key frame. */
const NEAR_S = 0.1;

/** A running decoder, which starts again only to go back, or to leap to a later key frame. */
export class FrameCursor {
  readonly #end: number;
  readonly #track: Track;
  readonly #editList: EditList;
  #frames: AsyncGenerator<Frame | Damage, undefined> | undefined;
  #shown: Frame | Damage | undefined;
  #next: Frame | Damage | undefined;

  static async open(file: Blob, playback: Playback): Promise<FrameCursor> {
    return new FrameCursor(playback, await Track.open(file, playback));
  }

  private constructor(playback: Playback, track: Track) {
    this.#end = playback.timing.end;
    this.#track = track;
    this.#editList = new EditList(playback);
  }

  /** One call at a time. The frame is the cursor's, and lasts until the next call. */
  async frameAt(playerTime: number): Promise<Frame | undefined> {
    const time = this.#editList.sourceTime(playerTime);
    if (!(await this.#leadsTo(time))) await this.#restart(time);
    while (this.#next && startOf(this.#next) <= time) await this.#step();
    return this.#shown && "timestamp" in this.#shown ? this.#shown : undefined;
  }

  /** When the key frame that leads to a time is shown, or would be but for an edit. */
  async keyFrameAt(playerTime: number): Promise<number | undefined> {
    const time = this.#editList.sourceTime(playerTime);
    const key = await this.#track.keyFrameAt(time);
    return key === undefined ? undefined : playerTime - (time - key);
  }

  async close(): Promise<void> {
    await this.#stop();
    this.#editList.free();
    this.#track.close();
  }

  async #leadsTo(time: number): Promise<boolean> {
    if (!this.#shown || startOf(this.#shown) > time) return false;
    if (!this.#next || time - startOf(this.#next) < NEAR_S) return true;
    return ((await this.#track.keyFrameAt(time)) ?? -Infinity) <= startOf(this.#next);
  }

  async #restart(start: number): Promise<void> {
    await this.#stop();
    this.#frames = this.#track.frames({ start, end: this.#end });
    await this.#step();
    await this.#step();
  }

  async #stop(): Promise<void> {
    [this.#shown, this.#next].forEach(release);
    this.#shown = this.#next = undefined;
    await this.#frames?.return(undefined);
  }

  async #step(): Promise<void> {
    const next = (await this.#frames?.next())?.value;
    release(this.#shown);
    [this.#shown, this.#next] = [this.#next, next];
  }
}

function startOf(item: Frame | Damage): number {
  return "damaged" in item ? item.damaged.start : item.timestamp;
}

function release(item: Frame | Damage | undefined): void {
  if (item && "close" in item) item.close();
}
