import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { openEngine } from "../support/browser.js";
import { clip, ffmpeg, write } from "../support/media.js";
import { assertNear, assertResult, assetOf, rowOf } from "../support/report.js";
import { srtTime } from "../support/captions.js";

const engine = await openEngine();
after(() => engine.close());

const srt = (cues) =>
  cues.map(([from, to, text], n) => `${n + 1}\n${srtTime(from)} --> ${srtTime(to)}\n${text}\n\n`).join("");
const vtt = (cues) => `WEBVTT\n\n${srt(cues).replace(/,(?=\d{3})/g, ".")}`;
const CUES = [
  [0.2, 1.4, "Café at nine."],
  [1.6, 2.9, "Bring a cup."],
];
const video = clip("ride.mp4", { seconds: 3, size: "320x180" });

test("sidecars are judged with their video and against each other, however they are saved", async () => {
  const english = write("ride.en.srt", Buffer.from(`\ufeff${srt(CUES).replaceAll("\n", "\r\n")}`, "utf16le"));
  const twin = write("ride.en.vtt", vtt([CUES[0], [1.6, 2.9, "Bring a mug."]]));
  const french = write("ride.fr.srt", Buffer.from(srt([CUES[0], [4, 6, "Trop tard."]]), "latin1"));
  const report = await engine.check([video, english, twin, french]);

  assertResult(assetOf(report, video), "captions.present", "pass");
  assertResult(assetOf(report, english), "captions.timing", "pass");
  for (const file of [english, twin]) {
    assert.equal(assertResult(assetOf(report, file), "captions.parity", "fail").findings[0].start, 1.6);
  }
  const late = assetOf(report, french);
  assert.deepEqual([late.facts.cues, late.facts.language], [2, "fr"]);
  assert.equal(assertResult(late, "captions.syntax", "fail").findings[0].line, 3);
  assert.match(assertResult(late, "captions.timing", "warn").findings[0].message, /after the media ends/);
});

test("a caption track inside an MP4 is read without a model", async () => {
  const cues = write("track.srt", srt([CUES[0], [1.6, 1.9, "Hi {{name}}"]]));
  const inputs = ["-i", video, "-i", cues, "-c", "copy", "-c:s", "mov_text"];
  const file = ffmpeg("inside.mp4", inputs, "-disposition:s:0", "default");
  const asset = assetOf(await engine.check([file], { plan: { require: ["captions.present"] } }), file);

  assert.equal(asset.facts.cues, 2);
  assertResult(asset, "captions.present", "pass");
  assertNear(assertResult(asset, "captions.timing", "warn").findings[0].start, 1.6, 0.002);
  assert.equal(assertResult(asset, "text.placeholder", "fail").findings.at(-1).quote, "{{name}}");
  assert.equal(asset.coverage.frames_read_for_text, undefined);
});

test("an email is not cleared until the GIF that it carries was examined", async () => {
  const gif = ffmpeg("hero.gif", "-f", "lavfi", "-i", "testsrc2=s=160x90:r=5:d=1");
  const message = [
    "Subject: Spring rides",
    "Content-Type: multipart/related; boundary=b\n",
    "--b\nContent-Type: text/html; charset=utf-8\n",
    '<div style="display:none">Routes for April</div><img src="cid:hero" alt="A ride"><p>Come along.</p>',
    "--b\nContent-Type: image/gif; name=hero.gif\nContent-ID: <hero>\nContent-Transfer-Encoding: base64\n",
    readFileSync(gif).toString("base64"),
    "--b--\n",
  ];
  const mail = write("spring.eml", message.join("\n").replaceAll("\n", "\r\n"));

  const alone = await engine.check([mail], { profile: "email" });
  assert.equal(alone.verdict, "incomplete");
  assert.match(rowOf(assetOf(alone, mail), "copy.email").reason, /hero\.gif.*not given/);
  assertResult(assetOf(await engine.check([mail, gif], { profile: "email" }), mail), "copy.email", "pass");
});

test("copy of each kind is read to its last line, and so are 20,000 cues", async () => {
  const many = Array.from({ length: 20_000 }, (_, n) => [n * 2, n * 2 + 1.5, n === 19_999 ? "So cheap" : `Cue ${n}`]);
  const lines = new Map([
    [write("offer.sms.txt", "Ride with us.\r\nIt is CHEAP.\r\n"), 2],
    [write("post.md", "# Ride\n\nIt is\n**ch**eap.\n"), 4],
    [write("page.html", "<script>cheap</script>\n<p>A class ride\n<p>It is che&#97;p."), 3],
    [write("long.srt", srt(many)), 79_999],
  ]);
  const report = await engine.check([...lines.keys()], { plan: { banned: ["cheap", "ass"] } });

  for (const [file, line] of lines) {
    const { findings } = assertResult(assetOf(report, file), "text.banned", "fail");
    assert.deepEqual(
      findings.map((finding) => finding.line),
      [line],
    );
  }
  assert.equal(assetOf(report, "long.srt").facts.cues, 20_000);
});
