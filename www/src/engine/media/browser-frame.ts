/** A frame from one of the browser's decoders. */
import type { PixelLayout } from "#core";
import { newCanvas } from "../canvas.ts";
import type { Frame, Pixels } from "./backend.ts";

/** By the start of a WebCodecs pixel format's name. */
const LAYOUTS: [string, PixelLayout][] = [
  ["I420", "yuv420"],
  ["I422", "yuv422"],
  ["I444", "yuv444"],
  ["NV12", "nv12"],
  ["RGB", "rgbx"],
  ["BGR", "bgrx"],
];

let canvas: OffscreenCanvasRenderingContext2D | undefined;

export class BrowserFrame implements Frame {
  readonly timestamp: number;
  readonly duration: number;
  readonly #frame: VideoFrame;

  constructor(frame: VideoFrame, timestamp: number, duration: number) {
    this.#frame = frame;
    this.timestamp = timestamp;
    this.duration = duration;
  }

  async copyTo(room: (bytes: number) => Uint8Array): Promise<Pixels> {
    const { format, colorSpace } = this.#frame;
    const { width, height } = visibleSize(this.#frame);
    const layout = LAYOUTS.find(([prefix]) => format?.startsWith(prefix))?.[1];
    // Some hardware decoders' frames have no format that can be read.
    if (!format || !layout) return renderTo(this, room);
    const planes = await this.#frame.copyTo(room(this.#frame.allocationSize()));
    return {
      layout,
      bit_depth: Number(/P(\d+)$/.exec(format)?.[1] ?? 8),
      planes: planes.map(({ offset, stride }) => ({ offset, stride })),
      width,
      height,
      isFullRange: colorSpace.fullRange ?? false,
      hasAlpha: format.includes("A"),
      isRendered: false,
    };
  }

  toVideoFrame(): VideoFrame {
    return this.#frame.clone();
  }

  close(): void {
    this.#frame.close();
  }
}

function visibleSize({ visibleRect, codedWidth, codedHeight }: VideoFrame): { width: number; height: number } {
  return visibleRect ?? { width: codedWidth, height: codedHeight };
}

/** Copies any frame by way of a canvas, and so as an SDR screen would show it. */
export function renderTo(frame: Frame, room: (bytes: number) => Uint8Array): Pixels {
  const image = frame.toVideoFrame();
  const { width, height } = visibleSize(image);
  if (canvas?.canvas.width !== width || canvas.canvas.height !== height) {
    canvas = newCanvas(width, height, { alpha: false, willReadFrequently: true });
  }
  try {
    canvas.clearRect(0, 0, width, height);
    canvas.drawImage(image, 0, 0, width, height);
  } finally {
    image.close();
  }
  const { data } = canvas.getImageData(0, 0, width, height);
  room(data.length).set(data);
  const planes = [{ offset: 0, stride: width * 4 }];
  return { layout: "rgbx", bit_depth: 8, planes, width, height, isFullRange: true, hasAlpha: false, isRendered: true };
}
