// Long, large and many files.
import { copyFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { openSite } from "../support/browser.js";
import { scratch } from "../support/media.js";
import { exported, verdictOf, visit } from "../support/page.js";
import { hashing, inBrowser, withPeakMemory } from "./contenders.js";
import { expect, printTable, ratio } from "./figures.js";
import { SMALL, padded, repeated, video } from "./media.js";

const BATCH_FILES = 500;
const FRAMES_A_SECOND = 30;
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

async function pastFourGigabytes(minute) {
  const piece = padded(minute, { seconds: 6, megabits: 600 });
  const file = repeated(piece, 10);
  try {
    const [whole, { seconds }] = [await check(file), await hashing(file)];
    const note = `reading and hashing it alone: ${ratio(seconds, whole.seconds)} the time`;
    return row(`A minute of 1080p in ${(statSync(file).size / 1e9).toFixed(1)} GB`, 60, { ...whole, note });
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

/** A row of the table, for a run over this many seconds of video. */
function row(name, length, { seconds, frames, megabytes, note = "" }) {
  expect(frames === length * FRAMES_A_SECOND, `every frame of: ${name}`);
  return [name, frames.toLocaleString("en"), seconds.toFixed(1), megabytes.toFixed(0), note];
}

export async function measure({ footage }) {
  const [minute, small] = [video(footage), video(footage, SMALL)];
  const uhd = video(footage, { seconds: 10, width: 3840, height: 2160, megabits: 35 });
  const clips = batch(video(footage, { ...SMALL, seconds: 2 }));
  printTable(
    ["Input", "Frames examined", "Seconds", "Peak MB", ""],
    [
      row("An hour of 360p", 3600, await onPage([repeated(small, 60)])),
      await pastFourGigabytes(minute),
      row("10 s of 4K", 10, await check(uhd)),
      row(`${BATCH_FILES} clips of 2 s at 360p`, 2 * BATCH_FILES, await onPage(clips)),
    ],
  );
}
