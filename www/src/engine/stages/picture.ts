import { VideoMeter, type VideoOrder } from "#core";
import { framesRange } from "../media/clock.ts";
import { nothingDecoded, openInput, videoTrack } from "../media/input.ts";
import { seeFrames } from "../media/video.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, order, progress, partial }: StageContext<VideoOrder>): Promise<Uint8Array> {
  const { edits } = order.playback;
  const duration = edits.at(-1)?.played.end ?? 0;
  const input = openInput(file);
  const meter = new VideoMeter(order);
  try {
    const track = await videoTrack(input, order.playback);
    let end: number | undefined;
    for (const edit of edits) {
      for await (const seen of seeFrames(file, track, order, { edit, range: framesRange(edit) })) {
        if ("damaged" in seen) {
          meter.damaged(seen.damaged.start, seen.damaged.end);
          continue;
        }
        meter.push(seen.frame);
        end = seen.end;
        progress(end / duration);
        partial(() => meter.output(seen.end));
      }
    }
    if (end === undefined) throw nothingDecoded(order.playback, "picture");
    return meter.output(end);
  } finally {
    meter.free();
    input.dispose();
  }
}
