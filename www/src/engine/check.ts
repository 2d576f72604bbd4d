import type { Report } from "#core";
import { Job, type AssetProgress, type JobFile, type JobOptions } from "./job.ts";

export interface CheckOptions extends JobOptions {
  /** Aborting it stops the check, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: AssetProgress) => void;
}

/**
 * Checks the files as one job. A broken file is a failed asset in the report; only a bad plan, profile or option
 * rejects, with a `UsageError`.
 */
export async function check(
  files: Iterable<JobFile>,
  { signal, onProgress, ...options }: CheckOptions = {},
): Promise<Report> {
  const job = await Job.open(files, options);
  const cancel = (): void => job.cancel();
  try {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", cancel);
    if (onProgress) job.on("progress", onProgress);
    const report = await job.run();
    signal?.throwIfAborted();
    return report;
  } finally {
    signal?.removeEventListener("abort", cancel);
    await job.close();
  }
}
