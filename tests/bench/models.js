// What the models add: caption sync to the signal pass, and the whole deep pass.
import { inBrowser } from "./contenders.js";
import { printTable, race, ratio } from "./figures.js";
import { explainer, narrated, repeated, video } from "./media.js";

const MINUTE_S = 60;
const LONG_MINUTES = 3;

export async function measure({ footage, rounds }) {
  const minute = video(footage);
  const [talk, slides] = [narrated(minute), explainer(minute)];
  const contenders = { signal: () => inBrowser([talk.file]), sync: () => inBrowser([talk.file, talk.sidecar]) };
  const { signal, sync } = await race(contenders, rounds);
  const deep = (files, plan) => inBrowser(files, { deep: true, plan }, { memory: true });
  const short = await deep([slides.file, slides.sidecar], { script: slides.script });
  const long = await deep([repeated(slides.file, LONG_MINUTES)]);
  const deepRow = (name, { seconds, megabytes }, minutes) => [
    name,
    seconds.toFixed(1),
    `${ratio(seconds, minutes * MINUTE_S)} its running time`,
    megabytes.toFixed(0),
  ];
  printTable(
    ["Work", "Seconds", "Time taken", "Peak MB"],
    [
      ["Signal pass", signal.seconds.toFixed(1), "", ""],
      ["With caption sync", sync.seconds.toFixed(1), `${ratio(sync.seconds, signal.seconds)} the signal pass`, ""],
      deepRow("Deep pass, a minute's explainer", short, 1),
      deepRow(`Deep pass, ${LONG_MINUTES} minutes`, long, LONG_MINUTES),
    ],
  );
}
