// npm run bench -- [PART...] [--footage FILE] [--rounds N] [--built] [--explainer FILE]... [--beside DIR]
// It prints the tables of docs/performance.md.
import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { installPrograms } from "../../scripts/lib/programs.js";
import { ROOT, run, stop } from "../../scripts/lib/run.js";

const PARTS = ["speed", "stages", "decoders", "models", "deep", "long", "growth", "compare", "scale", "mend", "size"];
const USUAL_PARTS = ["speed", "stages"];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    footage: { type: "string" },
    rounds: { type: "string", default: "3" },
    built: { type: "boolean" },
    explainer: { type: "string", multiple: true, default: [] },
    beside: { type: "string" },
  },
});
const unknown = positionals.find((part) => !PARTS.includes(part));
if (unknown) stop(`There is no part ${unknown}; the parts are ${PARTS.join(", ")}.`);
const missing = [values.footage, values.beside, ...values.explainer].find((file) => file && !existsSync(file));
if (missing) stop(`${missing}: no such file.`);
if (!(Number(values.rounds) >= 1)) stop("--rounds is 1 or more.");

installPrograms(["chromium", "ffmpeg", "espeak-ng"]);
if (!values.built) run(process.execPath, [`${ROOT}scripts/build.js`]);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}; ${values.footage ? "footage" : "a test pattern"}`);
for (const part of positionals.length > 0 ? positionals : USUAL_PARTS) {
  const { measure } = await import(`./${part}.js`);
  await measure({ ...values, rounds: Number(values.rounds) });
}
