/** What the gate adds to a job's options. */
import type { GateSettings, Report } from "#core";
import { digestCopy, findEarlierAttempts, sightingsOf } from "../../engine/gate/index.ts";
import { Job, type JobOptions } from "../../engine/job.ts";
import { history } from "../state/history.ts";
import { review, type GivenFile } from "../state/review.ts";
import { gatePreferences } from "./choices.ts";

/** How many of the latest checks a new job is compared with. */
const RECENT = 50;

export async function recentReports(): Promise<Report[]> {
  return (await history.reports(RECENT)).filter(({ checked_at }) => checked_at !== review.id);
}

export async function startingOptions(files: readonly GivenFile[], options: JobOptions): Promise<Partial<JobOptions>> {
  const { gate, secrets } = gatePreferences.options;
  const reports = await recentReports();
  const link = reports.length > 0 ? await linkOf(files, options, reports) : {};
  return { gate: { ...gate, ...link, history: sightingsOf(reports) }, secrets };
}

/** A new render follows its latest attempt, unless that went through. The very same files are no new attempt. */
async function linkOf(files: readonly GivenFile[], options: JobOptions, reports: Report[]): Promise<GateSettings> {
  const job = await Job.open(files, options);
  const { assets } = await job.report().finally(() => job.close());
  const outlines = assets.map(({ name, folder, video_id }) => ({ name, folder, video_id }));
  const [latest] = await findEarlierAttempts(outlines, reports);
  if (!latest || (latest.gate.status === "CLEARED" && !latest.gate.changes)) return {};
  if (!(await isSameJob(latest, assets, job.files))) return latest.gate.proceed ? {} : { previous: latest };
  const { attempt, changes, decisions = [] } = latest.gate;
  return {
    previous: reports.find(({ gate }) => gate.fingerprint === changes?.since && gate.attempt === attempt - 1),
    decisions: decisions.filter((decision) => decision.attempt === attempt),
  };
}

async function isSameJob(earlier: Report, assets: Report["assets"], files: readonly File[]): Promise<boolean> {
  const namesakes = assets.map(({ name, bytes, plan_sha256 }) =>
    earlier.assets.find((old) => old.name === name && old.bytes === bytes && old.plan_sha256 === plan_sha256),
  );
  if (assets.length !== earlier.assets.length || namesakes.includes(undefined)) return false;
  for (const [index, file] of files.entries()) {
    const copy = await digestCopy(file).catch(() => undefined);
    if (copy?.sha256 !== namesakes[index]?.sha256) return false;
  }
  return true;
}

export function gateSettings(): GateSettings {
  return review.extras.gate ?? {};
}

/** Judges the job on screen again, with these settings changed. */
export function amendGate(change: GateSettings): Promise<void> {
  return review.amend({ gate: { ...gateSettings(), ...change }, secrets: gatePreferences.options.secrets });
}
