// The things that are timed. Each starts cold, and gives `{ seconds }` and what it saw.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { ROOT, openEngine } from "../support/browser.js";

const MEMORY_EVERY_MS = 200;

function timedProcess(program, args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
  return { seconds: (performance.now() - start) / 1000, status, stdout, stderr };
}

/** `root` is a built checkout, and `cores` a list for Linux's `taskset`. */
export function commandLine(file, { flags = [], root = ROOT, cores } = {}) {
  const command = [process.execPath, path.join(root, "www/cli/vera.js"), "check", "--json", ...flags, file];
  const [program, ...args] = cores ? ["taskset", "-c", cores, ...command] : command;
  const { seconds, stdout, stderr } = timedProcess(program, args);
  if (!stdout) throw new Error(stderr);
  const [{ coverage, facts, rows }] = JSON.parse(stdout).assets;
  // Another checkout may lack a model for the file's language. Work that it leaves undone only counts in its favour.
  const unfinished = root === ROOT && rows.find((row) => row.required && row.result === "not_run");
  if (unfinished) throw new Error(`${unfinished.check} did not run: ${unfinished.reason}`);
  return { seconds, frames: coverage.frames, duration: facts.duration };
}

export function ffmpegFilters(file, { signalstats }) {
  const picture = `blackdetect,freezedetect,scdet${signalstats ? ",signalstats" : ""}`;
  const filters = ["-vf", picture, "-af", "ebur128=peak=true,silencedetect,astats"];
  const { seconds, status, stderr } = timedProcess("ffmpeg", ["-nostats", "-i", file, ...filters, "-f", "null", "-"]);
  if (status !== 0) throw new Error(stderr);
  return { seconds };
}

async function withEngine(use) {
  const engine = await openEngine();
  try {
    return await use(engine);
  } finally {
    await engine.close();
  }
}

/** Runs in the page. The packets are read before the clock starts, and each output is closed unread. */
async function decodeAll(input) {
  const { ALL_FORMATS, BlobSource, EncodedPacketSink, Input } = await import("./mediabunny.js");
  const file = new Input({ source: new BlobSource(input.files[0]), formats: ALL_FORMATS });
  const tracks = [];
  for (const track of await file.getTracks()) {
    const chunks = [];
    const isVideo = track.isVideoTrack();
    for await (const packet of new EncodedPacketSink(track).packets()) {
      chunks.push(isVideo ? packet.toEncodedVideoChunk() : packet.toEncodedAudioChunk());
    }
    tracks.push({ isVideo, chunks, config: await track.getDecoderConfig() });
  }
  let frames = 0;
  const start = performance.now();
  const decoding = tracks.map(({ isVideo, chunks, config }) => {
    const output = (decoded) => ((frames += Number(isVideo)), decoded.close());
    const decoder = new (isVideo ? VideoDecoder : AudioDecoder)({ output, error: console.error });
    decoder.configure(config);
    chunks.forEach((chunk) => decoder.decode(chunk));
    return decoder.flush();
  });
  await Promise.all(decoding);
  return { seconds: (performance.now() - start) / 1000, frames };
}

export function bareDecoding(file) {
  return withEngine(async ({ page }) => {
    const bundle = `${ROOT}node_modules/mediabunny/dist/bundles/mediabunny.min.mjs`;
    await page.route("**/mediabunny.js", (route) => route.fulfill({ path: bundle, contentType: "text/javascript" }));
    await page.locator("input").setInputFiles(file);
    return page.locator("input").evaluate(decodeAll);
  });
}

export function hashing(file) {
  return withEngine(async ({ page }) => {
    await page.locator("input").setInputFiles(file);
    return page.locator("input").evaluate(async ({ files }) => {
      const start = performance.now();
      await window.vera.digestCopy(files[0]);
      return { seconds: (performance.now() - start) / 1000 };
    });
  });
}

/** Runs `work`, and gives the peak of the memory that the browser's processes hold for themselves. Linux only. */
export async function withPeakMemory(browser, work) {
  const session = await browser.newBrowserCDPSession();
  const held = (id) => {
    try {
      const sizes = readFileSync(`/proc/${id}/status`, "utf8").matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm);
      return [...sizes].reduce((sum, [, kilobytes]) => sum + kilobytes / 1000, 0);
    } catch {
      return 0;
    }
  };
  const readings = [0];
  const timer = setInterval(async () => {
    const { processInfo = [] } = await session.send("SystemInfo.getProcessInfo").catch(() => ({}));
    readings.push(processInfo.reduce((sum, { id }) => sum + held(id), 0));
  }, MEMORY_EVERY_MS);
  try {
    return { ...(await work()), megabytes: Math.max(...readings), readings };
  } finally {
    clearInterval(timer);
  }
}

/** Runs in the page: from the call to the report, with the core's compiling and the workers' start. */
async function checkAll(input, options) {
  const start = performance.now();
  const { assets } = await window.vera.check([...input.files], options);
  const seconds = (performance.now() - start) / 1000;
  const unfinished = assets.flatMap(({ rows }) => rows).find((row) => row.required && row.result === "not_run");
  if (unfinished) throw new Error(`${unfinished.check} did not run: ${unfinished.reason}`);
  return { seconds, frames: assets.reduce((sum, { coverage }) => sum + (coverage.frames ?? 0), 0) };
}

export function inBrowser(files, options = {}, { memory = false } = {}) {
  return withEngine(async ({ page, browser }) => {
    await page.locator("input").setInputFiles(files);
    const work = () => page.locator("input").evaluate(checkAll, options);
    return memory ? withPeakMemory(browser, work) : work();
  });
}
