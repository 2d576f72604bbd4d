// Text drawn on test media.
import { write } from "./media.js";

let drawn = 0;

/** An FFmpeg filter that draws `words` at `size` px, centred unless `x` or `y` is given. */
export function text(words, size, { from = 0, to = 1e6, ...options } = {}) {
  const textfile = write(`text${drawn++}.txt`, words).replaceAll("\\", "/").replace(":", "\\:");
  const style = { font: "Sans", fontsize: size, fontcolor: "white", x: "(w-tw)/2", y: "(h-th)/2", ...options };
  const all = { textfile, expansion: "none", ...style, enable: `gte(t,${from})*lt(t,${to})` };
  return `drawtext=${Object.entries(all)
    .map(([name, value]) => `${name}='${value}'`)
    .join(":")}`;
}
