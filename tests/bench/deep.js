// The deep check of explainers from the command line: on one core, on all, and beside another built checkout.
import path from "node:path";
import { commandLine } from "./contenders.js";
import { printTable, ratio } from "./figures.js";
import * as media from "./media.js";

const deeply = (file, how) => commandLine(file, { flags: ["--deep"], ...how });

export function measure({ footage, explainer, beside }) {
  const files = explainer.length > 0 ? explainer : [media.explainer(media.video(footage)).file];
  const rows = files.map((file, nth) => {
    const { seconds, duration } = deeply(file);
    const against = (how) => ratio(deeply(file, how).seconds, seconds);
    const others = [beside ? against({ root: beside }) : "", nth === 0 ? against({ cores: "0" }) : ""];
    return [path.basename(file), seconds.toFixed(1), ratio(seconds, duration), ...others];
  });
  printTable(["File", "Seconds", "Of its running time", "The other checkout takes", "One core takes"], rows);
}
