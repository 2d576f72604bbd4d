/** Decodes stretches of a video track, and reduces each frame that is shown. */
import { VideoSampleSink, canDecodeVideo, type InputVideoTrack, type VideoSample } from "mediabunny";
import type { SeenFrame, Span, TrackEdit, VideoOrder } from "#core";
import { playerSpan, playerTime } from "./clock.ts";
import { PixelReader } from "./pixels.ts";
import { recovering, type Damage, type Decoding } from "./recover.ts";

/** A part of an edit, on the demuxer's clock. */
export interface Stretch {
  edit: TrackEdit;
  range: Span;
}

/** A frame, and the time until which it is shown. */
export interface Seen<Frame = SeenFrame> {
  frame: Frame;
  end: number;
}

export async function* seeFrames(
  file: Blob,
  track: InputVideoTrack,
  order: VideoOrder,
  { edit, range }: Stretch,
): AsyncGenerator<Seen | Damage> {
  const pixels = new PixelReader(order);
  try {
    for await (const sample of recovering(await decoding(file, track), range)) {
      if ("damaged" in sample) {
        yield { damaged: playerSpan(edit, sample.damaged) };
      } else {
        const end = Math.min(playerTime(edit, sample.timestamp + sample.duration), edit.played.end);
        yield { frame: await pixels.read(sample, playerTime(edit, sample.timestamp)), end };
      }
    }
  } finally {
    pixels.free();
  }
}

async function decoding(file: Blob, track: InputVideoTrack): Promise<Decoding<VideoSample>> {
  const software = { hardwareAcceleration: "prefer-software" } as const;
  const [codec, config] = [await track.getCodec(), await track.getDecoderConfig()];
  const hasSoftware = codec && (await canDecodeVideo(codec, { ...config, ...software }));
  return {
    file,
    track,
    open: (start, end, isRetry) =>
      new VideoSampleSink(track, isRetry && hasSoftware ? software : {}).samples(start, end),
  };
}
