// What caption sync adds to the signal pass.
import { inBrowser } from "./contenders.js";
import { printTable, race, ratio } from "./figures.js";
import { narrated, video } from "./media.js";

export async function measure({ footage, rounds }) {
  const talk = narrated(video(footage));
  const contenders = { signal: () => inBrowser([talk.file]), sync: () => inBrowser([talk.file, talk.sidecar]) };
  const { signal, sync } = await race(contenders, rounds);
  printTable(
    ["Work", "Seconds", "Time taken"],
    [
      ["Signal pass", signal.seconds.toFixed(1), ""],
      ["With caption sync", sync.seconds.toFixed(1), `${ratio(sync.seconds, signal.seconds)} the signal pass`],
    ],
  );
}
