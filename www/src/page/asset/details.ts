import type { AssetText, Plan, Timeline } from "#core";
import type { Job } from "../../engine/index.ts";
import type { Entry } from "../state/entry.ts";

/** What the view of an asset shows besides its report. */
export interface Details {
  /** The index of the asset that they are for, and of the one that is played. */
  open: number;
  media: number;
  timeline: Timeline;
  plan: Plan;
  text: AssetText | undefined;
}

export const NO_TIMELINE: Timeline = { frame_times: [], curves: [], marks: [] };

/** A video with several caption files shows one file's cues: those of `captions`. */
export async function detailsOf(job: Job, open: Entry, media: Entry, captions: Entry | undefined): Promise<Details> {
  const [timeline, plan, text, cues] = await Promise.all([
    job.timeline(media.index),
    job.plan(media.index),
    job.call("assetText", open.index),
    captions && job.timeline(captions.index),
  ]);
  if (cues)
    timeline.marks = [
      ...timeline.marks.filter(({ kind }) => kind !== "cue"),
      ...cues.marks.filter(({ kind }) => kind === "cue"),
    ];
  return { open: open.index, media: media.index, timeline, plan, text };
}
