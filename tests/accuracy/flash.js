// Compares picture.flash with the labels of the Trace Center's test patterns. docs/accuracy.md has the method.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { stop } from "../../scripts/lib/run.js";
import { ffmpeg, write } from "../support/media.js";
import { veraReport } from "./detect.js";

/** Each standard's limits, and the sets of patterns that were drawn for it. */
const STANDARDS = [
  { sets: /^(broadcast_|30fps_alternating)/, limits: { standard: "bt1702" } },
  { sets: /^wcagc_/, limits: { standard: "wcag", field_px: [341, 256] } },
];

/** Browsers do not decode the lossless AVI that the set's own script writes. */
function playable(video, name) {
  const scale = "scale=out_color_matrix=bt709:out_range=pc,format=yuvj420p";
  if (video.endsWith(".mp4")) return write(name, readFileSync(video));
  return ffmpeg(name, "-i", video, "-vf", scale, "-c:v", "libx264", "-qp", 4, "-colorspace", "bt709");
}

/** The set's patterns that have been rendered. */
function patternsOf(folder, set) {
  const listing = path.join(folder, set, `${set}.csv`);
  const [head, ...rows] = existsSync(listing) ? readFileSync(listing, "utf8").trim().split(/\r?\n/) : [];
  return rows.flatMap((row) => {
    const cell = (column) => row.split(",")[head.split(",").indexOf(column)];
    const stem = path.join(folder, set, "videos", cell("filename"));
    const video = [`${stem}.mp4`, `${stem}.avi`].find(existsSync);
    const name = `${set}_${cell("filename")}.mp4`;
    return video ? [{ name, file: playable(video, name), fails: cell("pass") === "FALSE" }] : [];
  });
}

const [folder] = process.argv.slice(2);
if (!folder || !existsSync(folder)) stop("Usage: node tests/accuracy/flash.js pse-test-media/video_creation");

const trials = STANDARDS.flatMap(({ sets, limits }) => {
  const patterns = readdirSync(folder).flatMap((set) => (sets.test(set) ? patternsOf(folder, set) : []));
  if (patterns.length === 0) return [];
  const plan = write("plan.json", JSON.stringify({ limits: { "picture.flash": limits } }));
  const { assets } = veraReport([...patterns.map(({ file }) => file), "--plan", plan]);
  return patterns.map(({ name, fails }) => {
    const { result } = assets.find((asset) => asset.name === name).rows.find(({ check }) => check === "picture.flash");
    return {
      name,
      fails,
      result,
      standard: limits.standard,
      agrees: (fails ? ["fail"] : ["pass", "warn"]).includes(result),
    };
  });
});
if (trials.length === 0) stop(`No set in ${folder} has rendered videos.`);

const tally = (these) => `${these.filter(({ agrees }) => agrees).length} of ${these.length}`;
for (const { limits } of STANDARDS) {
  const labelled = (fails) => trials.filter((trial) => trial.standard === limits.standard && trial.fails === fails);
  const warned = labelled(false).filter(({ result }) => result === "warn").length;
  console.log(
    `${limits.standard}: failing ${tally(labelled(true))}; passing ${tally(labelled(false))} (${warned} warn)`,
  );
}
for (const { name, result } of trials.filter(({ agrees }) => !agrees)) console.log(`- ${name}: ${result}`);
process.exitCode = trials.every(({ agrees }) => agrees) ? 0 : 1;
