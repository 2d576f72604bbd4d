/** What the gate adds to a job's options. */
import type { AssetReport, GateSettings, Report } from "#core";
import { findEarlierAttempts, sightingsOf } from "../../engine/gate/index.ts";
import { digestsOf } from "../../engine/gate/reports.ts";
import { Job, type JobOptions } from "../../engine/job.ts";
import { history } from "../state/history.ts";
import { review, type GivenFile, type Opening } from "../state/review.ts";
import { gatePreferences } from "./choices.ts";

/** How many of the latest checks a new job is compared with. */
const RECENT = 50;

export async function recentReports(): Promise<Report[]> {
  const own = [review.id, ...review.superseded.map(({ id }) => id)];
  return (await history.reports(RECENT)).filter(({ checked_at }) => !own.includes(checked_at ?? ""));
}

export async function startingOptions(
  files: readonly GivenFile[],
  options: JobOptions,
  opening: Opening,
): Promise<Partial<JobOptions>> {
  const reports = await recentReports();
  const link = reports.length > 0 ? await linkOf(files, options, reports, opening) : {};
  const { gate, secrets } = gatePreferences.options;
  return { gate: { ...gate, ...link, history: sightingsOf(reports) }, secrets };
}

/** A new render follows its latest attempt, unless that went through. The very same files, or some, are no new attempt. */
async function linkOf(
  files: readonly GivenFile[],
  options: JobOptions,
  reports: Report[],
  opening: Opening,
): Promise<GateSettings> {
  const job = await Job.open(files, options);
  const { assets } = await job.report().finally(() => job.close());
  const outlines = assets.map(({ name, folder, video_id }) => ({ name, folder, video_id }));
  const earlier = await findEarlierAttempts(outlines, reports);
  // The last check may have been of only some of its attempt's files.
  const older = earlier.findIndex(({ gate }) => gate.attempt !== earlier[0]?.gate.attempt);
  const sameAttempt = earlier.slice(0, older < 0 ? undefined : older);
  const latest = fullest(sameAttempt);
  if (!latest || (latest.gate.status === "CLEARED" && !latest.gate.changes)) return {};
  const twin = sameAttempt.find((report) => assets.every((asset) => namesakesOf(asset, report).length > 0));
  if (!twin || !(await isUnchanged(twin, assets, job.files, opening)))
    return latest.gate.proceed ? {} : { previous: latest };
  const { attempt, changes, decisions = [] } = twin.gate;
  return {
    previous: reports.find(({ gate }) => gate.fingerprint === changes?.since && gate.attempt === attempt - 1),
    // The core keeps only those that were made on exactly these files and faults.
    decisions: decisions.filter((decision) => decision.attempt === attempt),
  };
}

/** The first report, or one that has its very files and more. */
function fullest([first, ...others]: Report[]): Report | undefined {
  const extendsIt = ({ assets }: Report, part: Report): boolean =>
    assets.length > part.assets.length &&
    part.assets.every(({ sha256 }) => assets.some((asset) => asset.sha256 === sha256));
  return first && others.reduce((best, report) => (extendsIt(report, best) ? report : best), first);
}

function namesakesOf({ name, bytes, plan_sha256 }: AssetReport, { assets }: Report): AssetReport[] {
  return assets.filter((old) => old.name === name && old.bytes === bytes && old.plan_sha256 === plan_sha256);
}

/** A file that a cancel left unread has no digest to differ from. */
async function isUnchanged(
  earlier: Report,
  assets: AssetReport[],
  files: readonly File[],
  { signal, progress }: Opening,
): Promise<boolean> {
  const digests = assets.map((asset) => namesakesOf(asset, earlier).map(({ sha256 }) => sha256));
  const known = files
    .map((file, index) => ({ file, allowed: digests[index] ?? [] }))
    .filter(({ allowed }) => !allowed.includes(null));
  const compared = known.map(({ file }) => file);
  let done = 0;
  const show = (): void => progress(done / known.length, `Comparing ${compared[done]?.name} with its last check`);
  if (known.length === 0) return true;
  show();
  for await (const sha256 of digestsOf(compared, signal)) {
    if (!sha256 || !known[done]?.allowed.includes(sha256)) return false;
    if (++done < known.length) show();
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
