import type { AssetReport } from "#core";
import type { AssetProgress } from "../../engine/job.ts";

/** One asset of the job. It is replaced, never changed, so a view can tell what is new. */
export interface Entry {
  readonly index: number;
  /** Absent in a report from the history. */
  readonly file?: File;
  readonly report: AssetReport;
  readonly progress: AssetProgress;
}

export function isWorking({ progress }: Entry): boolean {
  return progress.state === "queued" || progress.state === "running";
}

/** Whether the checks that need no model are done, and deeper ones are under way. */
export function isDeepening(entry: Entry): boolean {
  return isWorking(entry) && ["deep", "review"].includes(entry.progress.phase);
}
