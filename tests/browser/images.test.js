// Animated and still images, from the file to the report.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { openEngine } from "../support/browser.js";
import { cmyk, oriented, patchedGif } from "../support/images.js";
import { ffmpeg } from "../support/media.js";
import { assertNear, assertResult, assetOf, rowOf } from "../support/report.js";

const ANIMATED = {
  gif: [],
  webp: ["-c:v", "libwebp_anim", "-lossless", 1, "-loop", 0],
  png: ["-f", "apng", "-plays", 0, "-pix_fmt", "rgba"],
};

let engine;
before(async () => (engine = await openEngine()));
after(() => engine.close());

const drawn = (name, graph, ...options) => ffmpeg(name, "-f", "lavfi", "-i", graph, ...options);
const still = (name, graph) => drawn(name, graph, "-frames:v", 1);
const inEachFormat = (name, graph) =>
  Object.entries(ANIMATED).map(([extension, options]) => drawn(`${name}.${extension}`, graph, options));
const messages = (asset, check) => rowOf(asset, check).findings.map(({ message }) => message);

test("every frame of a GIF, WebP and PNG is walked, and one black frame is found", async () => {
  const files = inEachFormat("gap", "testsrc2=s=96x64:r=10:d=2,drawbox=c=black:t=fill:enable='eq(n,12)'");
  const report = await engine.check(files);
  for (const file of files) {
    const asset = assetOf(report, file);
    assert.deepEqual([asset.kind, asset.coverage.frames, asset.facts.duration], ["animation", 20, 2], file);
    assertNear(assertResult(asset, "picture.blank", "warn").findings[0].start, 1.2, 0.001);
    assertResult(asset, "picture.flash", "pass");
  }
});

test("a blink flashes through its loop's seam, and delays are played as a browser plays them", async () => {
  const blink = (rate) => `color=black:s=96x64:r=${rate},trim=end_frame=2,drawbox=c=white:t=fill:enable='eq(n,1)'`;
  const [looping, slow] = [inEachFormat("blink", blink(10)), drawn("slow.gif", blink(2))];
  const once = drawn("once.gif", blink(10), "-loop", -1);
  const hurried = drawn("hurried.gif", "testsrc2=s=64x64:r=100:d=0.1");
  const report = await engine.check([...looping, slow, once, hurried]);
  for (const file of looping) assertResult(assetOf(report, file), "picture.flash", "fail");
  for (const file of [slow, once]) assertResult(assetOf(report, file), "picture.flash", "pass");
  assert.equal(assetOf(report, hurried).facts.duration, 1);
});

test("a GIF's disposal decides what stays on screen", async () => {
  // After the first frame, the file holds only the small square that changes.
  const square = "geq=r='if(lt(X,4)*lt(Y,4),20*N,200)':g=0:b=0";
  const kept = drawn(
    "kept.gif",
    `color=s=96x64:r=2:d=4,format=gbrp,${square},split[a][b];[a]palettegen[p];[b][p]paletteuse`,
  );
  const cleared = patchedGif("cleared.gif", kept, (bytes) => {
    const flags = bytes.indexOf(Buffer.from([0x21, 0xf9, 4])) + 3;
    bytes[flags] = (bytes[flags] & ~0x1c) | (2 << 2);
  });
  const report = await engine.check([kept, cleared], { plan: { palette: ["#c80000"] } });
  assertResult(assetOf(report, kept), "picture.palette", "pass");
  assert.match(messages(assetOf(report, cleared), "picture.palette")[0], /^#ffffff fills .* from 0:00.500/);
});

test("a GIF is held to the size budget of an email and of a text message", async () => {
  const noisy = drawn("noisy.gif", "color=gray:s=320x240:r=5:d=6,noise=alls=100:allf=t");
  for (const [profile, result] of Object.entries({ general: "pass", email: "warn", sms: "fail" })) {
    assertResult(assetOf(await engine.check([noisy], { profile }), noisy), "file.budget", result);
  }
});

test("a thumbnail is judged upright, and its transparency and CMYK are named", async () => {
  const sideways = still("sideways.jpg", "testsrc2=s=1280x720,transpose=cclock");
  const [turned, plain] = [oriented("turned.jpg", sideways, 6), still("plain.png", "testsrc2=s=1280x720")];
  const cutOut = still("cut-out.png", "testsrc=s=640x720,format=rgba,pad=1280:720:color=black@0");
  const files = [sideways, turned, plain, cutOut, cmyk("print.jpg")];
  const thumbnails = files.map((file) => file.split("/").at(-1));
  const report = await engine.check(files, { profile: "youtube", plan: { thumbnails } });
  const said = (file, check = "thumbnail.spec") => messages(assetOf(report, file), check).join(" ");
  assert.deepEqual([said(turned), said(plain), said(cutOut, "thumbnail.variants")], ["", "", ""]);
  assert.match(said(turned, "thumbnail.variants"), /same picture as “plain.png”/);
  assert.match(said(sideways), /720×1280/);
  assert.match(said(cutOut), /50% of the thumbnail is transparent/);
  assert.match(said("print.jpg"), /CMYK/);
});

test("CMYK inks come out as their colours", async () => {
  const file = cmyk("inks.jpg");
  const under = async (palette) =>
    rowOf(assetOf(await engine.check([file], { plan: { palette } }), file), "picture.palette");
  assert.equal((await under(["#ff0000", "#ffffff"])).result, "pass");
  assert.notEqual((await under(["#00ffff", "#ffffff"])).result, "pass");
});

test("an image past the pixel limit is refused, and costs no other file its result", async () => {
  const small = still("small.gif", "testsrc2=s=64x64");
  const huge = patchedGif("huge.gif", small, (bytes) => bytes.fill(0xff, 6, 10));
  const report = await engine.check([huge, small]);
  assert.match(JSON.stringify(rowOf(assetOf(report, huge), "file.decode")), /65535×65535.*80 megapixels/);
  assert.ok(["fail", "incomplete"].includes(assetOf(report, huge).verdict));
  assertResult(assetOf(report, small), "file.decode", "pass");
});
