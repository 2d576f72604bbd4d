/** Frames to show. Animations are only ever drawn a frame at a time, so nothing moves unless it is played. */
import type { AssetReport } from "#core";
import { TIME_SLACK_S, indexAt } from "../state/desk.ts";

const STILL_WIDTH = 320;
const KEPT_STILLS = 200;
/** A browser has few hardware decoders, and the checks need them. */
const IDLE_MS = 8000;

interface FrameSource {
  width: number;
  frameAt(time: number, width: number): Promise<OffscreenCanvas | undefined>;
  close(): void;
}

export function hasPicture({ kind, facts }: AssetReport): boolean {
  return ["video", "animation", "image"].includes(kind) && Boolean(facts.width && facts.height);
}

export function aspectOf({ facts: { width, height } }: AssetReport): number {
  return width && height ? width / height : 16 / 9;
}

function scaled(image: CanvasImageSource, aspect: number, width: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, Math.max(1, Math.round(width / aspect)));
  const context = canvas.getContext("2d");
  if (context)
    Object.assign(context, { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

async function openImage(file: File): Promise<FrameSource> {
  const image = await createImageBitmap(file);
  const frameAt = async (_: number, width: number): Promise<OffscreenCanvas> =>
    scaled(image, image.width / image.height, width);
  return { width: image.width, frameAt, close: () => image.close() };
}

async function openAnimation(file: File, { facts }: AssetReport): Promise<FrameSource> {
  const type = `image/${/gif|webp/i.exec(facts.format ?? "")?.[0].toLowerCase() ?? "png"}`;
  const decoder = new ImageDecoder({ data: await file.arrayBuffer(), type });
  await decoder.tracks.ready;
  const frames = decoder.tracks.selectedTrack?.frameCount ?? 1;
  // A frame's start is only known once the one before it has been decoded.
  const starts = [0];
  async function frameAt(time: number, width: number): Promise<OffscreenCanvas> {
    for (;;) {
      const frameIndex = indexAt(starts, time);
      const { image } = await decoder.decode({ frameIndex });
      if (frameIndex + 1 < frames) starts[frameIndex + 1] = (starts[frameIndex] ?? 0) + (image.duration ?? 0) / 1e6;
      try {
        if (indexAt(starts, time) === frameIndex) return scaled(image, image.displayWidth / image.displayHeight, width);
      } finally {
        image.close();
      }
    }
  }
  return { width: facts.width ?? STILL_WIDTH, frameAt, close: () => decoder.close() };
}

async function openSource(file: File, report: AssetReport): Promise<FrameSource> {
  if (report.kind === "video") return (await import("../../engine/media/frames.ts")).openFrames(file);
  return report.kind === "animation" ? openAnimation(file, report) : openImage(file);
}

/** A decoder that is opened when a frame is wanted, and closed when none has been for a while. */
export class FrameReader {
  readonly #open: () => Promise<FrameSource>;
  #source: Promise<FrameSource> | undefined;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(file: File, report: AssetReport) {
    this.#open = () => openSource(file, report);
  }

  /** One call at a time. Undefined where the picture cannot be decoded. */
  async frameAt(time: number, maxWidth: number): Promise<OffscreenCanvas | undefined> {
    clearTimeout(this.#idle);
    try {
      const source = await (this.#source ??= this.#open());
      return await source.frameAt(time + TIME_SLACK_S, Math.min(source.width, Math.round(maxWidth)));
    } catch {
      return undefined;
    } finally {
      this.#idle = setTimeout(() => this.#close(), IDLE_MS);
    }
  }

  #close(): void {
    this.#source?.then((source) => source.close()).catch(() => undefined);
    this.#source = undefined;
  }
}

interface Wish {
  time: number;
  isWanted(): boolean;
  grant(picture: OffscreenCanvas | undefined): void;
}

/** Small pictures of one file, decoded in order of time, which is the quickest, and kept. */
class Stills {
  readonly #reader: FrameReader;
  readonly #width: number;
  readonly #kept = new Map<number, OffscreenCanvas | undefined>();
  #wishes: Wish[] = [];
  #isServing = false;

  constructor(file: File, report: AssetReport) {
    this.#reader = new FrameReader(file, report);
    // A thumbnail is also shown at a feed's largest size.
    this.#width = report.kind === "image" ? STILL_WIDTH * 2.5 : STILL_WIDTH * Math.min(1, aspectOf(report));
  }

  ask(wish: Wish): void {
    if (this.#kept.has(wish.time)) return wish.grant(this.#kept.get(wish.time));
    this.#wishes.push(wish);
    if (!this.#isServing) setTimeout(() => this.#serve());
    this.#isServing = true;
  }

  async #serve(): Promise<void> {
    while (this.#wishes.length > 0) {
      for (const { time, isWanted, grant } of this.#wishes.splice(0).sort((a, b) => a.time - b.time)) {
        if (!isWanted()) continue;
        if (!this.#kept.has(time)) this.#kept.set(time, await this.#reader.frameAt(time, this.#width));
        grant(this.#kept.get(time));
        const [oldest = time] = this.#kept.keys();
        if (this.#kept.size > KEPT_STILLS) this.#kept.delete(oldest);
      }
    }
    this.#isServing = false;
  }
}

const KEPT_FILES = 8;
const recent = new Map<File, Stills>();

export function stillsOf(file: File, report: AssetReport): Stills {
  const stills = recent.get(file) ?? new Stills(file, report);
  recent.delete(file);
  recent.set(file, stills);
  const [oldest = file] = recent.keys();
  if (recent.size > KEPT_FILES) recent.delete(oldest);
  return stills;
}

/** A canvas that is only shrunk by its style looks jagged, so a small one is given its `width` in pixels. */
export function paint(canvas: HTMLCanvasElement | null, picture: OffscreenCanvas | undefined, width = Infinity): void {
  if (!canvas) return;
  const fitted = picture && width < picture.width ? scaled(picture, picture.width / picture.height, width) : picture;
  Object.assign(canvas, { width: fitted?.width ?? 1, height: fitted?.height ?? 1 });
  if (fitted) canvas.getContext("2d")?.drawImage(fitted, 0, 0);
}
