import { VideoMeter, type VideoOrder } from "#core";
import { durationOf } from "../media/clock.ts";
import { nothingDecoded } from "../media/input.ts";
import { seeInLanes, withSharing } from "../media/lanes.ts";
import { splitAtKeys, wholeEdits } from "../media/stretches.ts";
import { VideoReader } from "../media/video.ts";
import type { StageContext } from "../stage.ts";

/** Each stretch starts a decoder, which costs a few frames' time. */
const SHORTEST_STRETCH_S = 5;

export function run({ file, order, progress, partial }: StageContext<VideoOrder>): Promise<Uint8Array> {
  const { edits } = order.playback;
  const duration = durationOf(order.playback);
  return withSharing(duration, async (sharing) => {
    const reader = await VideoReader.open(file, order);
    const meter = new VideoMeter(order);
    const stretches = sharing ? splitAtKeys(reader.track, edits, SHORTEST_STRETCH_S) : wholeEdits(edits);
    const frames =
      sharing && "lanes" in sharing
        ? seeInLanes(file, order, stretches, sharing.lanes)
        : reader.see(stretches, sharing?.decoders);
    try {
      let end: number | undefined;
      for await (const seen of frames) {
        if ("damaged" in seen) {
          meter.damaged(seen.damaged.start, seen.damaged.end);
          continue;
        }
        meter.push(seen.frame);
        end = seen.end;
        progress(end / duration);
        partial(() => meter.output(seen.end));
      }
      if (end === undefined) throw nothingDecoded(order.playback, "picture");
      return meter.output(end);
    } finally {
      meter.free();
      reader.close();
    }
  });
}
