/** An animation's frames as Vera examines them, since Safari has no `ImageDecoder`. It works only in a worker. */
import { ImageFile } from "#extra";
import { newCanvas, scaled } from "../canvas.ts";
import { startExtra } from "../extra.ts";
import { readyFrames } from "./frames.ts";

interface Shown {
  pixels: ImageData;
  start: number;
  end: number;
}

/** Each frame is drawn over the one before, so going back starts again from the first. */
export class AnimationCursor {
  readonly #file: Blob;
  #decoder: { image: ImageFile; frames: AsyncGenerator<number> } | undefined;
  #shown: Shown | undefined;

  constructor(file: Blob) {
    this.#file = file;
  }

  /** One call at a time. It is no wider than the animation. */
  async frameAt(time: number, width: number): Promise<OffscreenCanvas | undefined> {
    await startExtra();
    if (time < (this.#shown?.start ?? 0)) await this.close();
    const { image, frames } = (this.#decoder ??= this.#open());
    while (time >= (this.#shown?.end ?? -Infinity) && !(await frames.next()).done) {
      const next = image.nextPixels();
      const { width, end } = next;
      const pixels = new ImageData(new Uint8ClampedArray(next.intoRgba()), width);
      this.#shown = { pixels, start: this.#shown?.end ?? 0, end };
    }
    if (!this.#shown) return undefined;
    const { pixels } = this.#shown;
    const whole = newCanvas(pixels.width, pixels.height);
    whole.putImageData(pixels, 0, 0);
    return width < pixels.width ? scaled(whole.canvas, pixels.width / pixels.height, width) : whole.canvas;
  }

  async close(): Promise<void> {
    const decoder = this.#decoder;
    this.#decoder = this.#shown = undefined;
    await decoder?.frames.return(undefined);
    decoder?.image.free();
  }

  #open(): { image: ImageFile; frames: AsyncGenerator<number> } {
    const image = new ImageFile(this.#file);
    return { image, frames: readyFrames(image, this.#file) };
  }
}
