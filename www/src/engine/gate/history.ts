/** What earlier reports have to say to a new job, and to a planner. */
import type { FileOutline, Lessons, Report, Sighting } from "#core";
import { callCore } from "../judge.ts";

/** The reports' assets, ready for `gate.history`. */
export function sightingsOf(reports: Report[]): Sighting[] {
  const sightings = reports.flatMap(({ assets, checked_at }) =>
    assets.flatMap(({ name, sha256, video_id, likeness }) =>
      likeness ? [{ name, sha256, video_id, likeness, checked_at }] : [],
    ),
  );
  return [...new Map(sightings.map((sighting) => [sighting.sha256, sighting])).values()];
}

/** The reports that these files look like a later render of, by name or by `video_id`. */
export async function findEarlierAttempts(files: FileOutline[], reports: Report[]): Promise<Report[]> {
  const outlines = reports.map(({ assets }) => ({
    files: assets.map(({ name, folder, video_id }) => ({ name, folder, video_id })),
  }));
  const found = await callCore("earlierRenders", { files }, outlines);
  return reports.filter((_, index) => found.includes(index));
}

/** The matrix of composition, check and time with reviewers' verdicts, and failure rates by domain. */
export function lessonsOf(reports: Report[]): Promise<Lessons> {
  const texts = reports.map((report) => JSON.stringify(report));
  return callCore("lessons", texts);
}
