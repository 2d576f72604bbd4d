// Long, large and many files.
import { copyFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { openSite } from "../support/browser.js";
import { scratch, write } from "../support/media.js";
import { exported, verdictOf, visit } from "../support/page.js";
import { inBrowser, withPeakMemory } from "./contenders.js";
import { printTable, ratio } from "./figures.js";
import { padded, repeated, video } from "./media.js";

const SMALL = { width: 640, height: 360, megabits: 1 };
const BATCH_FILES = 500;
const PATIENCE_MS = 3_600_000;

/** Checks the files on the page, and watches for the longest task that kept it from answering. */
async function onPage(files) {
  const site = await openSite();
  try {
    const { page } = await visit(site, {
      before: () => {
        globalThis.longestTask = 0;
        const note = ({ duration }) => (globalThis.longestTask = Math.max(globalThis.longestTask, duration));
        new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
      },
    });
    page.setDefaultTimeout(PATIENCE_MS);
    const run = await withPeakMemory(site.browser, async () => {
      const start = performance.now();
      await page.locator("input[type=file]:not([webkitdirectory])").first().setInputFiles(files);
      await verdictOf(page);
      return { seconds: (performance.now() - start) / 1000 };
    });
    const longestTask = await page.evaluate(() => globalThis.longestTask);
    const { assets } = JSON.parse((await exported(page, "JSON")).text);
    const frames = assets.reduce((sum, { coverage }) => sum + coverage.frames, 0);
    return { ...run, frames, note: `longest task on the page: ${Math.round(longestTask)} ms` };
  } finally {
    await site.close();
  }
}

const check = (file) => inBrowser([file], {}, { memory: true });

async function tenfold(name, [short, long]) {
  const [one, ten] = [await check(short), await check(long)];
  const note = `${ratio(ten.seconds, one.seconds)} the time, ${ratio(ten.megabytes, one.megabytes)} the memory`;
  return [
    [name, one],
    ["Ten times that", { ...ten, note }],
  ];
}

function captions(cues) {
  const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 23).replace(".", ",");
  const cue = (_, n) => `${n + 1}\n${clock(n * 2)} --> ${clock(n * 2 + 1.8)}\nThis is cue number ${n + 1}.\n\n`;
  return write(`${cues}.srt`, Array.from({ length: cues }, cue).join(""));
}

async function pastFourGigabytes(minute) {
  const piece = padded(minute, { seconds: 6, megabits: 600 });
  const file = repeated(piece, 10);
  try {
    return [`A minute of 1080p in ${(statSync(file).size / 1e9).toFixed(1)} GB`, await check(file)];
  } finally {
    rmSync(file);
  }
}

function batch(file) {
  return Array.from({ length: BATCH_FILES }, (_, n) => {
    const copy = path.join(scratch, `clip-${n}.mp4`);
    copyFileSync(file, copy);
    return copy;
  });
}

export async function measure({ footage }) {
  const [minute, small] = [video(footage), video(footage, SMALL)];
  const rows = [
    ...(await tenfold("A minute of 1080p", [minute, repeated(minute, 10)])),
    ...(await tenfold("2,000 cues", [captions(2_000), captions(20_000)])),
    ["An hour of 360p", await onPage([repeated(small, 60)])],
    await pastFourGigabytes(minute),
    ["10 s of 4K", await check(video(footage, { seconds: 10, width: 3840, height: 2160, megabits: 35 }))],
    [`${BATCH_FILES} clips of 2 s at 360p`, await onPage(batch(video(footage, { ...SMALL, seconds: 2 })))],
  ];
  printTable(
    ["Input", "Frames examined", "Seconds", "Peak MB", ""],
    rows.map(([name, { frames, seconds, megabytes, note = "" }]) => [
      name,
      frames ? frames.toLocaleString("en") : "",
      seconds.toFixed(1),
      megabytes.toFixed(0),
      note,
    ]),
  );
}
