// What each stage of Vera's own work costs a frame, in wasm, with decoding and the copy left out.
import { execFileSync } from "node:child_process";
import { loadProbe } from "../support/probe.js";
import { median, printTable } from "./figures.js";
import { video } from "./media.js";

const [WIDTH, HEIGHT, RATE] = [1920, 1080, 30];
const FRAME_BYTES = (WIDTH * HEIGHT * 3) / 2;
const FRAMES = 90;
/** The first round lets the engine finish compiling, and is not counted. */
const ROUNDS = 4;

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Median milliseconds a 1080p frame, on the first three seconds of `file`, as `{ stage: ms, …, total: ms }`. */
function stageCosts(file) {
  const probe = loadProbe();
  const filter = `fps=${RATE},scale=${WIDTH}:${HEIGHT},format=yuv420p`;
  const decode = ["-v", "error", "-i", file, "-vf", filter, "-frames:v", `${FRAMES}`, "-f", "rawvideo", "-"];
  const raw = execFileSync("ffmpeg", decode, { maxBuffer: (FRAMES + 1) * FRAME_BYTES });
  const count = raw.length / FRAME_BYTES;
  const address = probe.start(WIDTH, HEIGHT);
  const samples = [];
  for (let frame = 0; frame < ROUNDS * count; frame++) {
    const from = (frame % count) * FRAME_BYTES;
    new Uint8Array(probe.memory.buffer, address).set(raw.subarray(from, from + FRAME_BYTES));
    const costs = [() => probe.reduce(frame / RATE), probe.track_flashes, probe.follow].map(timed);
    if (frame >= count) samples.push(costs);
  }
  const [pass, flashes, meters] = [0, 1, 2].map((stage) => median(samples.map((costs) => costs[stage])));
  return {
    "frame pass: grid, tones, detail, bars and hash": pass,
    flashes,
    "motion, cuts and colours": meters - flashes,
    total: pass + meters,
  };
}

export function measure({ footage }) {
  const costs = Object.entries(stageCosts(video(footage)));
  printTable(
    ["Stage", "ms a 1080p frame"],
    costs.map(([stage, ms]) => [stage, ms.toFixed(2)]),
  );
}
