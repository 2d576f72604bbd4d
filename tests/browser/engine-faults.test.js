// The engine when a decoder, a worker or a file lets it down, when it is cancelled, and when it shares out one video.
import assert from "node:assert/strict";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { overwritten } from "../support/damage.js";
import { clip, ffmpeg, write } from "../support/media.js";
import { assertResult, rowOf } from "../support/report.js";
import { openRigged } from "../support/rigged.js";

const faults = "drawbox=c=black:t=fill:enable='between(n,40,59)'";
const video = clip("video.mp4", { size: "320x180", vf: faults, options: ["-g", 25] });
const note = write("note.txt", "We open at nine.");
const fine = clip("fine.mp4", { seconds: 3, size: "320x180" });

let site, undisturbed;
before(async () => {
  site = await openRigged();
  undisturbed = (await (await site.visit()).check([video])).assets[0];
});
after(() => site.close());

const measured = ({ rows, coverage, facts, sha256 }) => ({ rows, coverage, facts, sha256 });

async function assertRecovers(options) {
  const { check, cues } = await site.visit(options);
  assert.deepEqual(measured((await check([video])).assets[0]), measured(undisturbed));
  assert.ok(cues.now > 0, "the fault never came");
}

/** Gives the reason that the video was not examined. The note beside it must still pass. */
async function assertIncomplete(options) {
  const [asset, other] = (await (await site.visit(options)).check([fine, note])).assets;
  assert.deepEqual([asset.verdict, other.verdict], ["incomplete", "pass"]);
  return assertResult(asset, "file.decode", "not_run").reason;
}

function failing({ cue, tamper }, { decoder, error, at = 45 }) {
  tamper(decoder, { onChunk: (count, { fail }) => count === at && cue("now") && fail(error) });
}

for (const decoder of ["VideoDecoder", "AudioDecoder"]) {
  test(`a reclaimed ${decoder}, or one that fails once, is started again and nothing is lost`, async () => {
    const onCue = (count) => count <= 2;
    await assertRecovers({ rig: failing, given: { decoder, error: "QuotaExceededError" }, onCue });
    await assertRecovers({ rig: failing, given: { decoder, error: "EncodingError" } });
  });
}

test("a decoder that stalls is replaced", () => {
  function rig({ cue, skipper, tamper }) {
    const skip = skipper();
    const onChunk = (count, { stall }) => count === 45 && cue("now") && stall() && setTimeout(skip, 1000);
    tamper("VideoDecoder", { onChunk });
  }
  return assertRecovers({ rig });
});

const WITHOUT_FFMPEG = { refused: /ffmpeg/ };
const stopping = {
  rig: failing,
  given: { decoder: "VideoDecoder", error: "QuotaExceededError", at: 10 },
  onCue: () => true,
};
const mute = ({ cue, tamper }) =>
  tamper("VideoDecoder", { onOutput: (frame) => (frame.timestamp || cue("now"), frame.close()) });

function dropping({ cue, tamper }) {
  let count = 0;
  tamper("VideoDecoder", { onOutput: (frame) => (++count === 30 ? (cue("now"), frame.close()) : frame) });
}

test("what the browser's decoders always fail on, stop at, drop or give nothing of, FFmpeg decodes", async () => {
  for (const decoder of ["VideoDecoder", "AudioDecoder"]) {
    await assertRecovers({ rig: failing, given: { decoder, error: "EncodingError", at: 3 }, onCue: () => true });
  }
  for (const options of [stopping, { rig: mute }, { rig: dropping }]) await assertRecovers(options);
});

test("without FFmpeg, a decoder that keeps stopping, or gives nothing, is never a pass", async () => {
  assert.match(await assertIncomplete({ ...stopping, ...WITHOUT_FFMPEG }), /keeps stopping/);
  assert.match(await assertIncomplete({ rig: mute, ...WITHOUT_FFMPEG }), /gave none of the picture/);
});

test("text is not cleared in frames that only its own decoder loses", async () => {
  const isReadingText = () => visit.requests.some((url) => url.includes("/models/ocr"));
  const given = { decoder: "VideoDecoder", error: "EncodingError", at: 10 };
  const visit = await site.visit({ rig: failing, given, onCue: isReadingText, ...WITHOUT_FFMPEG });
  const [asset] = (await visit.check([fine], { plan: { require: ["text.watermark"] } })).assets;
  assertResult(asset, "file.decode", "pass");
  assertResult(asset, "picture.blank", "pass");
  assert.match(assertResult(asset, "text.watermark", "not_run").reason, /could not be decoded/);
});

test("without FFmpeg, a frame that a decoder drops without a word is missed", async () => {
  const [asset] = (await (await site.visit({ rig: dropping, ...WITHOUT_FFMPEG })).check([fine])).assets;
  assert.match(assertResult(asset, "file.decode", "fail").findings[0].message, /74 frames.* 75 frames/);
});

function crashing({ cue, tamper }, how) {
  let memory;
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (...given) =>
    instantiate(...given).then((core) => ((memory ??= core.exports.memory), core));
  const crashes = {
    throws: () => reportError(new Error("Rigged.")),
    dies: () => globalThis.close(),
    // The pages are never touched, so this takes no real memory. What is left is too little for the first frame.
    "runs out of memory": () => memory.grow(65536 - memory.buffer.byteLength / 65536),
  };
  tamper("VideoDecoder", { onChunk: (count) => count === 1 && cue("now") && crashes[how]() });
}

for (const given of ["throws", "dies", "runs out of memory"]) {
  test(`a worker that ${given} is replaced once, and then costs only its own file`, async () => {
    await assertRecovers({ rig: crashing, given });
    assert.match(await assertIncomplete({ rig: crashing, given, onCue: () => true }), /stopped unexpectedly/);
  });
}

test("without the second part of the core, a video is still checked and copy is not cleared", async () => {
  const [asset, copy] = (await (await site.visit({ refused: /vera_extra_bg/ })).check([fine, note])).assets;
  assert.deepEqual([asset.verdict, copy.verdict], ["pass", "incomplete"]);
});

test("a check outlives its judging worker once, and rejects if every one dies", async () => {
  const { page, check } = await site.visit();
  let [judge, deaths] = [undefined, 1];
  page.on("worker", (worker) => {
    if (worker.url().includes("judge.worker")) return void (judge = worker);
    if (!judge || deaths-- <= 0) return;
    judge.evaluate(() => globalThis.close()).catch(() => {});
    judge = undefined;
  });
  assert.deepEqual(measured((await check([video])).assets[0]), measured(undisturbed));
  assert.ok(deaths < 1, "the fault never came");

  const doomed = await site.visit();
  const dying = () =>
    self.addEventListener("message", ({ data }) => data.argumentList?.[1]?.value === "handIn" && close());
  doomed.page.on("worker", (worker) => worker.url().includes("judge.worker") && worker.evaluate(dying).catch(() => {}));
  await assert.rejects(doomed.check([video]), /a worker died/);
});

const CHANGES = {
  overwritten(file) {
    writeFileSync(file, readFileSync(video), { flag: "r+" });
    utimesSync(file, new Date(), new Date(Date.now() + 10_000));
  },
  deleted: (file) => rmSync(file),
};

for (const [name, change] of Object.entries(CHANGES)) {
  test(`a file that is ${name} before it is read, or meanwhile, fails with that cause`, async () => {
    const rig = ({ cue, tamper }) => tamper("VideoDecoder", { onChunk: (count) => count === 70 && cue("now") });
    for (const isMidway of [true, false]) {
      const file = write("moving.mp4", readFileSync(fine));
      const { choose, run, page } = await site.visit({ rig, onCue: () => isMidway && change(file) });
      await choose([file, note]);
      if (name === "overwritten") await page.locator("input").evaluate(({ files }) => files[0].size);
      if (!isMidway) change(file);
      const [asset, other] = (await run()).assets;
      assert.match(assertResult(asset, "file.decode", "fail").findings[0].message, /changed, moved or deleted/);
      assert.equal(other.verdict, "pass");
    }
  });
}

test("a cancel at any moment is no pass, keeps what was finished, and a retry completes the report", async () => {
  const { page, choose } = await site.visit();
  await choose([fine]);
  const runs = await page.locator("input").evaluate(async ({ files }) => {
    const runs = [];
    // The job is cancelled as it starts, then at its first piece of news, its second, and so on to its end.
    for (let moment = 0; runs.at(-1)?.isCancelled !== false; moment += 1 + (moment >> 1)) {
      const job = await window.vera.Job.open([...files]);
      let [news, isCancelled] = [0, false];
      const hear = () => news++ === moment && ((isCancelled = true), job.cancel());
      ["progress", "measured"].forEach((name) => job.on(name, hear));
      const running = job.run();
      hear();
      const [stopped] = (await running).assets;
      news = Infinity;
      runs.push({ isCancelled, stopped, retried: (await job.retry()).assets[0] });
      await job.close();
    }
    return runs;
  });
  const whole = runs.at(-1).stopped;
  assert.match(whole.verdict, /^pass/);
  assert.equal(runs[0].stopped.verdict, "incomplete");
  for (const { stopped, retried } of runs) {
    if (stopped.verdict !== "incomplete") assert.deepEqual(measured(stopped), measured(whole));
    assert.deepEqual(measured(retried), measured(whole));
  }
  // Each of these rests on one stage: the boxes, the sound or the picture.
  const checks = ["file.fast_start", "sound.loudness", "picture.blank"];
  const interrupted = runs.filter(({ stopped }) => stopped.verdict === "incomplete");
  const rows = interrupted.flatMap(({ stopped }) => checks.map((check) => rowOf(stopped, check)));
  const kept = rows.filter(({ result }) => result !== "not_run");
  assert.ok(kept.length > 0, "no cancelled run kept a result");
  for (const row of kept) assert.deepEqual(row, rowOf(whole, row.check));
});

test("an aborted check rejects, and leaves no worker decoding", async () => {
  const rig = ({ cue, tamper }) =>
    tamper("VideoDecoder", { onChunk: (count, { stall }) => count === 20 && cue("now") && stall() });
  const abort = () => page.evaluate(() => globalThis.stopper.abort()).then(() => true);
  const { page, choose } = await site.visit({ rig, onCue: abort });
  await choose([fine]);
  const ended = new Promise((resolve) => page.on("worker", (worker) => worker.on("close", resolve)));
  const outcome = await page.locator("input").evaluate(({ files }) => {
    const { signal } = (globalThis.stopper = new AbortController());
    return window.vera.check([...files], { signal }).catch((error) => error.name);
  });
  assert.equal(outcome, "AbortError");
  await ended;
});

test("a task is sent its own file and its reference images, and not the whole batch", async () => {
  const logo = ffmpeg("logo.png", "-i", fine, "-frames:v", 1);
  const zones = [{ name: "logo", box: [0, 0, 1, 1], reference: "logo.png" }];
  const { page, check } = await site.visit();
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    globalThis.sent = [];
    Worker.prototype.postMessage = function (message, ...rest) {
      const { task, files } = message.argumentList?.[0]?.value ?? {};
      if (task?.stage === "tracks") globalThis.sent.push(Object.values(files).map(({ name }) => name));
      post.call(this, message, ...rest);
    };
  });
  await check([fine, note, logo, write("fine.plan.json", JSON.stringify({ zones }))]);
  assert.deepEqual(await page.evaluate(() => globalThis.sent), [["fine.mp4", "logo.png"]]);
});

test("lanes, and two decoders in one worker, give the result of a single pass", async () => {
  const flashes = "drawbox=c=white:t=fill:enable='between(n,110,135)*mod(n,2)'";
  const shape = { seconds: 22, size: "160x90", rate: 15, vf: `${faults},${flashes}` };
  const closed = clip("closed.mp4", { ...shape, options: ["-an", "-g", 20] });
  const files = [
    closed,
    clip("open.mp4", { ...shape, options: ["-an", "-x264-params", "open-gop=1:keyint=20"] }),
    ffmpeg("trimmed.mp4", "-ss", 0.5, "-i", closed, "-c", "copy"),
    ffmpeg("vp9.webm", "-i", closed, "-g", 20, "-deadline", "realtime", "-cpu-used", 8),
  ];
  const damaged = overwritten("damaged.mp4", closed, "v", 12.5, 12.6);
  const rig = (_, cores) => Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
  async function pass(cores) {
    const { page, choose, requests } = await site.visit({ rig, given: cores });
    const results = [];
    for (const file of [...files, damaged]) {
      await choose([file]);
      const result = page.locator("input").evaluate(async ({ files }) => {
        const job = await window.vera.Job.open([...files]);
        const [asset] = (await job.run()).assets;
        return JSON.stringify({ asset: { ...asset, trail: undefined }, timeline: await job.timeline(0) });
      });
      results.push(JSON.parse(await result));
    }
    const [{ end }] = assertResult(results.pop().asset, "file.decode", "fail").findings;
    return { results, end, hasLanes: requests.some((url) => url.includes("/lane-")) };
  }
  const [single, ...shared] = [await pass(1), await pass(2), await pass(9)];
  assert.deepEqual(
    [single, ...shared].map(({ hasLanes }) => hasLanes),
    [false, false, true],
  );
  single.results.forEach(({ asset }) => assertResult(asset, "file.decode", "pass"));
  assertResult(single.results[0].asset, "picture.flash", "fail");
  for (const { results, end } of shared) {
    assert.deepEqual(results, single.results);
    assert.ok(Math.abs(end - single.end) < 0.001);
  }
});
