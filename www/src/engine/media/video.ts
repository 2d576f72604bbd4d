/** Decodes stretches of a video track, and reduces each frame that is shown. */
import type { InputVideoTrack, VideoSample } from "mediabunny";
import { hasBlankedSlice, type SeenFrame, type VideoOrder } from "#core";
import { playerSpan, playerTime } from "./clock.ts";
import { openInput, videoTrack } from "./input.ts";
import { PixelReader } from "./pixels.ts";
import { recovering, type Damage, type Decoding } from "./recover.ts";
import type { Stretch } from "./stretches.ts";
import { videoDecoding } from "./video-decoder.ts";

/** A frame, and the time until which it is shown. */
export interface Seen<Frame = SeenFrame> {
  frame: Frame;
  end: number;
}

export class VideoReader {
  readonly track: InputVideoTrack;
  readonly #decoding: Decoding<VideoSample>;
  readonly #pixels: PixelReader;

  static async open(file: Blob, order: VideoOrder): Promise<VideoReader> {
    const track = await videoTrack(file, openInput(file), order.playback);
    return new VideoReader(track, await videoDecoding(file, track, hasBlankedSlice), order);
  }

  private constructor(track: InputVideoTrack, decoding: Decoding<VideoSample>, order: VideoOrder) {
    this.track = track;
    this.#decoding = decoding;
    this.#pixels = new PixelReader(order);
  }

  async *see(stretches: Stretch[]): AsyncGenerator<Seen | Damage> {
    for (const { edit, range } of stretches) {
      for await (const sample of recovering(this.#decoding, range)) {
        if ("damaged" in sample) {
          yield { damaged: playerSpan(edit, sample.damaged) };
          continue;
        }
        // A recorder may give its last frame no duration.
        const end = Math.min(playerTime(edit, sample.timestamp + (sample.duration || Infinity)), edit.played.end);
        yield { frame: await this.#pixels.read(sample, playerTime(edit, sample.timestamp)), end };
      }
    }
  }

  close(): void {
    this.#pixels.free();
    this.track.input.dispose();
  }
}
