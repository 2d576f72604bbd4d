// The deep check's memory through half an hour.
import { inBrowser } from "./contenders.js";
import { expect, printTable, ratio } from "./figures.js";
import { explainer, repeated, video } from "./media.js";

const MINUTES = 30;
const PARTS = 6;
const MOST_MEGABYTES = 1500;

export async function measure({ footage }) {
  const file = repeated(explainer(video(footage)).file, MINUTES);
  const { seconds, megabytes, readings } = await inBrowser([file], { deep: true }, { memory: true });
  const each = Math.ceil(readings.length / PARTS);
  const peaks = Array.from({ length: PARTS }, (_, n) => Math.max(...readings.slice(n * each, (n + 1) * each)));
  expect(megabytes < MOST_MEGABYTES, `a deep check in under ${MOST_MEGABYTES} MB`);
  printTable(
    ["Work", "Of its running time", `Peak MB in each of ${PARTS} parts of the run`],
    [[`Deep check, ${MINUTES} minutes`, ratio(seconds, 60 * MINUTES), peaks.map(Math.round).join(", ")]],
  );
}
