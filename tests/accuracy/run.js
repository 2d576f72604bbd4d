// Checks a folder of real clips as they are, then with defects planted, and prints how often Vera is right.
// docs/accuracy.md has the method.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { stop } from "../../scripts/lib/run.js";
import { scratch } from "../support/media.js";
import { FILTERS, ffmpegFindings, veraFindings } from "./detect.js";
import { PICTURE } from "./picture-defects.js";
import { SHORTEST_S, copiesOf, logo, probe } from "./plant.js";
import { GOALS, addedTo, falseAlarms, isFound, summary, touches, trials } from "./score.js";
import { SOUND } from "./sound-defects.js";

const USAGE = "Usage: npm run accuracy -- FOLDER [--labels FILE] [--seed N] [--ffmpeg] [--keep DIR]";
const DEFECTS = [...PICTURE, ...SOUND];
const CHECKS = new Set(DEFECTS.map(({ check }) => check));

const fromCaller = (given) => path.resolve(process.env.INIT_CWD ?? "", given);
/** About a third of any folder, by a rule that needs no list. No detector is tuned on these. */
const isKeptAside = (name) => createHash("sha256").update(name).digest()[0] % 3 === 0;

function readArguments() {
  try {
    const [text, flag] = [{ type: "string" }, { type: "boolean" }];
    const options = { labels: text, seed: { ...text, default: "1" }, ffmpeg: flag, keep: text };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const labels = values.labels && JSON.parse(readFileSync(fromCaller(values.labels), "utf8"));
    if (positionals.length === 1) return { folder: fromCaller(positionals[0]), ...values, labels };
  } catch (error) {
    console.error(error.message);
  }
  return stop(USAGE);
}

function clipsIn(folder, labels) {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) stop(`${folder} is not a folder.\n${USAGE}`);
  const clips = readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const clip = probe(path.join(folder, name));
      return clip ? [{ ...clip, isAside: isKeptAside(name), trueChecks: labels?.[name] ?? [] }] : [];
    });
  return clips.length > 0 ? clips : stop(`FFprobe finds no video or sound in ${folder}.`);
}

function printTable(head, rows) {
  console.log();
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

function printList(title, items, describe = ({ check, message }) => `${check}: ${message}`) {
  console.log(`\n${title}: ${items.length}`);
  for (const item of items) console.log(`- ${path.basename(item.file)}: ${describe(item)}`);
}

const share = ([part, whole]) => (whole > 0 ? `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)` : "–");

function printParts(findings, clips) {
  const parts = [
    ["Tuned on", clips.filter(({ isAside }) => !isAside)],
    ["Kept aside", clips.filter(({ isAside }) => isAside)],
    ["All", clips],
  ];
  const head = ["Quiet videos", "Quiet sound files", "False alarms a minute", "False failures", "Defects found"];
  const cells = ({ videos, sounds, perMinute, failures, found }) => {
    return [share(videos), share(sounds), perMinute.toFixed(2), failures, share(found)];
  };
  printTable(
    ["Clips", ...head],
    parts.map(([name, part]) => [name, ...cells(summary(findings, part))]),
  );
}

function printDefects(vera, ffmpeg, clips) {
  const minutes = clips.reduce((sum, { seconds }) => sum + seconds, 0) / 60;
  const scores = (findings) => {
    const [all, raised] = [trials(findings, clips), falseAlarms(findings, clips)];
    return (defect) => {
      const own = all.filter((trial) => trial.defect === defect);
      const errors = own.filter(isFound).map(({ error }) => Math.round(1000 * error));
      errors.sort((a, b) => a - b);
      const timing = errors.length > 0 ? `${errors[errors.length >> 1]} / ${errors.at(-1)}` : "–";
      const rate = raised.filter(({ check }) => check === defect.check).length / minutes;
      return [`${errors.length}/${own.length}`, timing, rate.toFixed(2)];
    };
  };
  const [ofVera, ofFfmpeg] = [scores(vera), ffmpeg && scores(ffmpeg)];
  const columns = ["Found", "Start error, ms (median / worst)", "False alarms a minute"];
  const beside = (defect) =>
    FILTERS[defect.check] ? [FILTERS[defect.check], ...ofFfmpeg(defect)] : ["none", "", "", ""];
  printTable(
    ["Defect (strengths)", "Check", ...columns, ...(ffmpeg ? ["FFmpeg filter", ...columns] : [])],
    DEFECTS.map((defect) => [
      `${defect.name} (${defect.strengths.map(({ label }) => label).join("; ")})`,
      `\`${defect.check}\``,
      ...ofVera(defect),
      ...(ffmpeg ? beside(defect) : []),
    ]),
  );
}

const { folder, labels, seed, keep, ffmpeg } = readArguments();
const reference = logo();
const vera = new Map();
const clips = clipsIn(folder, labels).map((clip) => {
  console.error(`Checking ${path.basename(clip.file)}`);
  const copies = clip.seconds >= SHORTEST_S ? copiesOf(clip, seed) : [];
  const files = [...new Set([clip.file, ...copies.flatMap(({ file, clean }) => [file, clean])])];
  const plans = copies.flatMap(({ plan }) => (plan ? [plan, reference] : []));
  for (const [file, findings] of veraFindings(files, plans)) vera.set(file, findings);
  return { ...clip, copies };
});
if (keep) cpSync(scratch, fromCaller(keep), { recursive: true });

printParts(vera, clips);
printDefects(vera, ffmpeg && new Map([...vera.keys()].map((file) => [file, ffmpegFindings(file)])), clips);
const missed = trials(vera, clips).filter((trial) => !isFound(trial));
// A planted defect can split a clip's own true fault in two, which is no new alarm.
const elsewhere = clips
  .flatMap(({ copies, trueChecks }) => copies.map((copy) => ({ copy, trueChecks })))
  .flatMap(({ copy, trueChecks }) =>
    addedTo(vera, copy)
      .filter(({ check }) => !trueChecks.includes(check))
      .filter((finding) => CHECKS.has(finding.check) && !copy.planted.some((planted) => touches(finding, planted)))
      .map((finding) => ({ ...finding, file: copy.file })),
  );
printList(
  "Missed",
  missed,
  ({ defect, strength, start }) => `${defect.name} (${strength.label}) at ${start.toFixed(2)} s`,
);
printList(labels ? "False alarms" : "Alarms, which no label calls true", falseAlarms(vera, clips));
printList("New alarms away from the planted defects", elsewhere);

const all = summary(vera, clips);
const meets = (key) => all[key][0] >= GOALS[key] * all[key][1];
// Without labels an alarm on a clip may well be true, so only what was planted can be judged.
const shortfalls = [
  !meets("found") && `under ${100 * GOALS.found}% of the defects are found`,
  elsewhere.some(({ severity }) => severity === "fail") && "a copy fails away from its defect",
  labels && all.failures > 0 && "a clip fails falsely",
  labels && !meets("videos") && `under ${100 * GOALS.videos}% of the videos are quiet`,
  labels && !meets("sounds") && `under ${100 * GOALS.sounds}% of the sound files are quiet`,
].filter(Boolean);
console.log(`\nSeed ${seed}: ${shortfalls.join("; ") || "every goal is met"}.`);
process.exitCode = shortfalls.length > 0 ? 1 : 0;
