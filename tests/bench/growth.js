// What ten times the length costs.
import { write } from "../support/media.js";
import { inBrowser } from "./contenders.js";
import { expect, printTable, ratio } from "./figures.js";
import { SMALL, repeated, video } from "./media.js";
import { srtTime } from "../support/captions.js";

function captions(cues) {
  const cue = (_, n) => `${n + 1}\n${srtTime(n * 2)} --> ${srtTime(n * 2 + 1.8)}\nThis is cue number ${n + 1}.\n\n`;
  return write(`${cues}.srt`, Array.from({ length: cues }, cue).join(""));
}

async function tenfold(name, short, long) {
  const check = (file) => inBrowser([file], {}, { memory: true });
  const [one, ten] = [await check(short), await check(long)];
  expect(ten.seconds <= 11 * one.seconds, `${name} in 11 times the time`);
  expect(ten.megabytes <= 1.3 * one.megabytes, `${name} in 1.3 times the memory`);
  const growth = (figure, digits) =>
    `${one[figure].toFixed(digits)} to ${ten[figure].toFixed(digits)}: ${ratio(ten[figure], one[figure])}`;
  return [name, growth("seconds", 1), growth("megabytes", 0)];
}

export async function measure({ footage }) {
  const minute = video(footage, SMALL);
  printTable(
    ["Input", "Seconds", "Peak MB"],
    [
      await tenfold("1 and 10 minutes of 360p", minute, repeated(minute, 10)),
      await tenfold("2,000 and 20,000 cues", captions(2_000), captions(20_000)),
    ],
  );
}
