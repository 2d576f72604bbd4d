// Broken files: each fails with its cause, and costs no other file its result.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { ROOT, openEngine } from "../support/browser.js";
import { blanked, cut, overwritten, seeded, spoiled } from "../support/damage.js";
import { clip, ffmpeg, write } from "../support/media.js";
import { assertNear, assertResult, assetOf, rowOf } from "../support/report.js";

/** A codec's delay and padding, which a declared length may include. */
const SOUND_SLACK_S = 0.1;

const good = clip("good.mp4", { size: "320x180", options: ["-g", 25, "-sc_threshold", 0] });
const from = (name, ...options) => ffmpeg(name, "-i", good, options);
const said = (asset) =>
  assertResult(asset, "file.decode", "fail")
    .findings.map(({ message }) => message)
    .join(" ");

let engine;
before(async () => (engine = await openEngine()));
after(() => engine.close());

async function assertCauses(cases) {
  const report = await engine.check([...cases.map(([file]) => file), good]);
  for (const [file, cause] of cases) assert.match(said(assetOf(report, file)), cause, file);
  assert.match(assetOf(report, good).verdict, /^pass/);
}

/** Sets the 32 bits at `offset` in the body of the first box of a kind. */
const withField = (name, kind, offset, value, file = good) =>
  spoiled(name, file, (bytes) => void bytes.writeUInt32BE(value, bytes.indexOf(kind) + 4 + offset));

test("empty, truncated, corrupt and misnamed files in one batch", async () => {
  const png = from("still.png", "-frames:v", 1);
  const halves = [
    from("whole.webm", "-t", 1, "-c:v", "libvpx", "-deadline", "realtime"),
    from("fragments.mp4", "-c", "copy", "-movflags", "+frag_keyframe+empty_moov"),
    ...["wav", "mp3", "ogg", "flac", "m4a", "aac"].map((ending) => from(`whole.${ending}`, "-vn", "-t", 2)),
    from("whole.gif", "-t", 0.2),
    png,
    good,
  ].map((file) => [cut(`half-${path.basename(file)}`, file, 0.6), /truncated/]);
  await assertCauses([
    ...halves,
    [cut("tail.mp4", good, 0.9999), /truncated/],
    [cut("no-index.mp4", from("last.mp4", "-c", "copy"), 0.9), /truncated.*index/],
    [write("empty.mp4", ""), /empty/],
    [write("zeros.mp4", Buffer.alloc(100_000)), /no video or sound/],
    [write("error-page.mp4", "<html>403 Forbidden</html>"), /no video or sound/],
    [write("picture.mp4", readFileSync(png)), /named as MP4, but it is really PNG/],
    [write("video.png", readFileSync(good)), /named as PNG, but it is really MP4/],
    [withField("tables.mp4", "stts", 8, 0xffff_fff0), /index is corrupt/],
    [withField("offsets.mp4", "ctts", 8, 0xffff_fff0), /index is corrupt/],
    [withField("keys.mp4", "stss", 4, 0x00ff_ffff), /corrupt/],
  ]);
});

test("files past a limit are refused with the limit, before anything is decoded", async () => {
  const sparse = (name, bytes) => write(name, Buffer.alloc(bytes, "a "));
  const still = from("still.gif", "-frames:v", 1);
  await assertCauses([
    [withField("vast.mp4", "stsd", 40, 0x4000_4000), /pixels in a frame/],
    [
      withField(
        "endless.mp4",
        "mdhd",
        12,
        1,
        from("slow.mp4", "-c", "copy", "-an", "-video_track_timescale", 90_000, "-use_editlist", 0),
      ),
      /24 hours/,
    ],
    [spoiled("vast.gif", still, (bytes) => void bytes.fill(0xff, 6, 10)), /80 megapixels/],
    [sparse("long.srt", 16_000_001), /16 MB at most/],
    [sparse("long.txt", 30_000_001), /30 MB at most/],
  ]);
});

test("after a decoder's error the picture resumes at the next key frame, and what was lost is counted", async () => {
  const files = [
    overwritten("middle.mp4", good, "v", 1.6, 1.7),
    overwritten("key.mp4", good, "v", 0, 0.01),
    blanked("zeros.mp4", good, 1.6),
    blanked("zeros-in-key.mp4", good, 2),
    overwritten("end.mp4", good, "v", 3.8, 4),
  ];
  const { assets } = await engine.check(files);
  for (const [index, [first, last]] of [
    [1.6, 2],
    [0, 1],
    [1.6, 2],
    [2, 3],
    [3.8, 4],
  ].entries()) {
    const { coverage } = assets[index];
    const [{ start, end, message }, ...others] = assertResult(assets[index], "file.decode", "fail").findings;
    // Frames that the decoder was still working on are lost with it, but none from before the last key frame.
    assert.ok(start <= first && start >= Math.floor(first), message);
    assertNear(end, last, 0.002);
    assert.match(message, new RegExp(`\\(${100 - coverage.frames} frames?\\)`));
    assert.deepEqual([others, coverage.frames_declared], [[], 100]);
    assertNear(coverage.audio_seconds, 4, 0.03);
  }
});

test("the sound resumes too, and a track that is all damage is no pass", async () => {
  const files = [overwritten("sound.mp4", good, "a", 2, 2.1), overwritten("all.mp4", good, "v", 0, 4)];
  const [sound, all] = (await engine.check(files)).assets;
  const [{ start, end }] = assertResult(sound, "file.decode", "fail").findings;
  assert.ok(start > 1.5 && start <= 2.02 && end >= 2.1 && end < 2.7, `${start} to ${end}`);
  assertNear(sound.coverage.audio_seconds, 4 - (end - start), 0.05);
  assert.equal(sound.coverage.frames, 100);
  assert.match(all.verdict, /fail|incomplete/);
  assert.equal(all.coverage.frames, 0);
});

test("seeded cuts and byte changes give no crash, no hang, and no pass for a part of a file", async () => {
  const folder = `${ROOT}crate/fuzz/seeds/container/`;
  const seeds = readdirSync(folder);
  const below = seeded(Number(process.env.VERA_SEED ?? 1));
  const files = Array.from({ length: Number(process.env.VERA_DAMAGED ?? 80) }, (_, index) => {
    const seed = seeds[index % seeds.length];
    if (index % 5 === 0)
      return spoiled(`cut-${index}-${seed}`, folder + seed, (all) => all.subarray(0, below(all.length)));
    return spoiled(`changed-${index}-${seed}`, folder + seed, (bytes) => {
      for (let left = below(4); left >= 0; left--) bytes[below(bytes.length)] = [0, 255, below(256)][below(3)];
    });
  });
  let withSound = 0;
  for (const asset of (await engine.check(files)).assets) {
    const { name, coverage } = asset;
    const { result } = name.startsWith("cut")
      ? assertResult(asset, "file.decode", "fail")
      : rowOf(asset, "file.decode");
    assert.doesNotMatch(JSON.stringify(asset.rows), /stopped unexpectedly|still being read/, name);
    if (result !== "pass" && result !== "warn") continue;
    assert.equal(coverage.frames, coverage.frames_declared, name);
    const { audio_seconds: heard = 0, audio_seconds_declared: declared = 0 } = coverage;
    assert.ok(heard >= declared - SOUND_SLACK_S, `${name}: ${heard} of ${declared} s of sound`);
    if (heard > 0) withSound++;
  }
  assert.ok(withSound > 0, "no file with sound passed, so none was compared");
});
