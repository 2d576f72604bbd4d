// The review desk, on one faulty clip with its plan.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { openSite } from "../support/browser.js";
import { stored } from "../support/desk.js";
import { clip, ffmpeg, write } from "../support/media.js";
import { downloaded, drop, exported, verdictOf, violations, visit } from "../support/page.js";

const scenes = [
  { comp_id: "hook", start: 0, end: 1 },
  { comp_id: "proof", start: 1, end: 4 },
];
const zones = [{ name: "logo", box: [0, 0, 0.2, 0.2] }];
const video = clip("clip.mp4", { vf: "drawbox=c=black:t=fill:enable='between(n,40,59)'" });
const plan = write("clip.plan.json", JSON.stringify({ scenes, zones: zones.map((zone) => ({ ...zone, end: 1 })) }));

let site, page, problems, requests;
before(async () => {
  site = await openSite();
  ({ page, problems, requests } = await visit(site));
});
after(() => site.close());

const button = (name) => page.getByRole("button", { name });
const blank = () => page.locator(".finding", { hasText: "Black or blank frames" });
const position = () => page.locator(".position").innerText();

/** The brightness of the frame that the player shows, from 0 to 255. */
async function brightness() {
  const canvas = page.locator("vera-player .screen[aria-busy=false] canvas");
  return canvas.evaluate((shown) => {
    const { data } = shown.getContext("2d").getImageData(0, 0, shown.width, shown.height);
    return data.reduce((sum, value, place) => sum + (place % 4 === 1 ? value : 0), 0) / (data.length / 4);
  });
}

test("a dropped video gets its verdict, its coverage, and a precise finding", async () => {
  await page.getByText("Nothing is uploaded").waitFor();
  assert.deepEqual(await violations(page), []);
  await drop(page, [video, plan]);
  assert.match(
    await verdictOf(page),
    /^Failed. Not ready to ship: \d things? to fix Picture ?: to fix Sound.*File.*100 of 100 frames/,
  );
  assert.match(await blank().innerText(), /0:01\.600 to 0:02\.400.*0\.8 s.*Fix: /s);
  assert.equal((await blank().innerText()).match(/0\.8 s/g).length, 1, "a card gives its figure once");
  await page.getByText("Nobody has listened to the words or read the text on screen").waitFor();
  await button(/^Run a deep check \(about \d+ s\)/).waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /Failed|Gate|Attempt|ingerprint|VERA_|\bcues?\b|waive/);
  assert.equal(await blank().getByRole("img", { name: "The frame at 0:01.600" }).count(), 1);
});

test("by keyboard, a finding shows its exact frame, and the player steps, plays and zooms", async () => {
  await blank().getByRole("button").first().press("Enter");
  await page.getByText("frame 41 of 100").waitFor();
  assert.ok((await brightness()) < 5);
  await page.keyboard.press("ArrowLeft");
  assert.match(await position(), /0:01\.560\s+frame 40 /);
  assert.ok((await brightness()) > 50);

  const timeline = page.getByRole("slider", { name: "Timeline" });
  await timeline.press("Home");
  await timeline.press(" ");
  await page.waitForFunction(() => document.querySelector("video").currentTime > 0.2);
  await timeline.press("End");
  assert.match(await position(), /frame 100 of 100/);
  assert.equal(await page.locator("video").evaluate(({ paused }) => paused), true);
  await timeline.press("+");
  await page.getByText("0:02.0 to 0:04.0").waitFor();
  await button("Show all").press("Enter");
  assert.match(await timeline.innerText(), /Findings.*Picture.*Sound.*Scenes.*Brightness.*Motion/s);
  assert.doesNotMatch(await timeline.innerText(), /Loudness/);
  await button("All lanes").click();
  await timeline.getByText("Loudness").waitFor();
});

test("Watch plays across a finding, and comes back to its first frame", async () => {
  await blank().getByRole("button", { name: "Watch" }).press("Enter");
  await page.waitForFunction(() => {
    const { played, paused } = document.querySelector("video");
    return (
      paused && Array.from(played, (_, part) => part).some((part) => played.start(part) < 1.6 && played.end(part) > 2.4)
    );
  });
  await page.getByText("frame 41 of 100").waitFor();
});

test("the keys work before anything has the focus, and Tab reaches every control", async () => {
  await page.locator("main").focus();
  await page.keyboard.press("ArrowRight");
  assert.match(await position(), /frame 42 /);

  const controls = page.locator(":is(a, button:enabled, select, input, summary, [role=slider]):visible");
  const amount = await controls.evaluateAll((all) => {
    globalThis.unreached = new Set(all);
    addEventListener("focusin", ({ target }) => globalThis.unreached.delete(target));
    all[0].focus();
    return all.length;
  });
  for (let presses = 0; presses < amount + 3; presses++) await page.keyboard.press("Tab");
  assert.deepEqual(await page.evaluate(() => [...globalThis.unreached].map(({ outerHTML }) => outerHTML)), []);
});

test("overlays draw the safe area, and a zone while it lasts", async () => {
  await button("Safe area").click();
  await button("Zones").click();
  assert.deepEqual(await page.locator("vera-player .box").allInnerTexts(), ["Safe area"]);
  await page.getByRole("slider", { name: "Timeline" }).press("Home");
  assert.deepEqual(await page.locator("vera-player .box").allInnerTexts(), ["Safe area", "logo"]);
});

test("a finding leads to its cell, and the cell back to its findings", async () => {
  await blank().getByRole("button", { name: "Scene “proof”" }).press("Enter");
  await page.locator("vera-matrix :focus").waitFor();
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^Black or blank frames, proof: To fix/);
  await page.keyboard.press("Enter");
  await blank().locator(":focus").waitFor();
  assert.equal(await page.locator(".finding").count(), 1);
  await button("Show all findings").press("Enter");
});

test("axe finds no violation in the report, light or dark, and a phone needs no sideways scrolling", async () => {
  await page.locator("summary", { hasText: "Passed" }).click();
  assert.deepEqual(await violations(page), []);
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await blank().getByRole("button").first().click();
  await page.locator("vera-shown").getByText("Black for 0.8 s").waitFor();
  assert.deepEqual(await violations(page), []);
  await button("Back to the list").click();
  await blank().locator(":focus").waitFor();
  await page.setViewportSize({ width: 1440, height: 900 });
});

test("another profile is judged without decoding again", async () => {
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    globalThis.stagesRun = 0;
    Worker.prototype.postMessage = function (message, ...rest) {
      globalThis.stagesRun += Number(message.path?.[0] === "runStage");
      return post.call(this, message, ...rest);
    };
  });
  await page.getByLabel("Destination").selectOption("ebu-r128");
  await page.getByText("Sound: to fix").waitFor();
  await page.getByLabel("Destination").selectOption("");
  await page.getByText("Sound: to fix").waitFor({ state: "detached" });
  assert.equal(await page.evaluate(() => globalThis.stagesRun), 0);
});

test("the HTML report holds the finding's frame, needs no network, and has no violation", async () => {
  const { text } = await exported(page, "HTML");
  const saved = await site.browser.newPage({ offline: true, bypassCSP: true });
  await saved.setContent(text);
  const frame = saved.getByRole("img", { name: "The frame at 0:01.600" });
  assert.equal(await frame.evaluate((image) => image.decode().then(() => image.naturalWidth)), 416);
  assert.deepEqual(await violations(saved), []);
  await saved.close();
});

test("a waiver is recorded with its reason, and its span goes into the next plan", async () => {
  await blank().getByRole("button", { name: "This is intended" }).press("Enter");
  await page.keyboard.type("A beat before the reveal");
  await page.getByLabel("to the plan for the next render").press(" ");
  assert.deepEqual(await violations(page), []);
  await button("Mark as intended").press("Enter");
  assert.match(await verdictOf(page, /Passed/), /1 thing marked as intended.*not approval/);

  const [asset] = JSON.parse((await exported(page, "JSON")).text).assets;
  const [finding] = asset.rows.find(({ check }) => check === "picture.blank").findings;
  assert.equal(finding.waiver.reason, "A beat before the reveal");
  const next = await downloaded(page, () => button("Download clip.plan.json").click());
  assert.deepEqual(JSON.parse(next.text).black, [{ start: 1.6, end: 2.4, why: "A beat before the reveal" }]);
});

test("a plan is edited in a form, refused with its cause, and then judged by", async () => {
  await button("Edit the plan").click();
  await page.locator("summary", { hasText: "Intended black" }).click();
  const end = page.getByRole("group", { name: "Intended black 1" }).getByLabel("End (seconds)");
  await end.fill("1");
  await button("Judge by this plan").click();
  assert.match(await page.getByRole("dialog").getByRole("alert").innerText(), /black/);
  assert.deepEqual(await violations(page), []);
  await end.fill("2.4");
  await button("Judge by this plan").click();
  await blank().waitFor({ state: "detached" });
  await verdictOf(page, /Passed/);
  await page.getByRole("combobox", { name: "Plan" }).selectOption("");
  await button("No longer intended").click();
  await verdictOf(page, /Failed/);
});

test("a profile is made in a form, exported, imported and used", async () => {
  await page.getByRole("link", { name: "Rules" }).click();
  await button("New destination").click();
  const field = (name) => page.getByRole("textbox", { name });
  await field("Loudness (LUFS)").fill("−30");
  await field("Shape").fill("16:9, 1:1");
  await field("Largest file (MB)").fill("1,500");
  await field("Longest running time").fill("1:30");
  await field("Format").fill("MP4");
  await page.getByLabel("If a file misses it: Shape").selectOption("advice");
  assert.deepEqual(await violations(page), []);
  await button("Save").click();
  const { name, text } = await downloaded(page, () => button("Export my-destination").click());
  const { limits, advice } = JSON.parse(text);
  assert.deepEqual(limits, {
    "sound.loudness": { target_lufs: -30 },
    "file.budget": { max_bytes: 1.5e9, max_duration_s: 90 },
    "file.format": { containers: ["MP4"] },
  });
  assert.deepEqual(advice, { "file.geometry": { aspects: ["16:9", "1:1"] } });
  await page
    .locator("input[aria-label='Import a destination']")
    .setInputFiles(write(name, text.replace("my-destination", "office")));
  await button("Edit office").waitFor();
  assert.deepEqual(await violations(page), []);

  await page.getByRole("link", { name: "Report" }).click();
  await page.locator(".verdict").waitFor();
  await page.getByLabel("Destination").selectOption("office");
  await page.getByText("Sound: to fix").waitFor();
});

test("the history survives a reload, and is searched by SHA-256, exported and deleted", async () => {
  const report = JSON.parse((await exported(page, "JSON")).text);
  await page.reload();
  await page.getByText("A saved report").waitFor();
  await blank().scrollIntoViewIfNeeded();
  await blank().locator('canvas:not([width="1"])').waitFor();
  assert.deepEqual(JSON.parse((await exported(page, "JSON")).text), report);
  assert.match((await exported(page, "HTML")).text, /data:image\/jpeg/);

  await page.getByRole("link", { name: "Settings" }).click();
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "History" }).click();
  await page.getByRole("searchbox").fill("0".repeat(64));
  await page.getByText("No check holds such a file").waitFor();
  await page.getByRole("searchbox").fill(report.assets[0].sha256);
  await page.getByRole("link", { name: "clip.mp4" }).waitFor();
  assert.deepEqual(await violations(page), []);
  const history = JSON.parse((await downloaded(page, () => button("Export history").click())).text);
  assert.deepEqual(
    history.assets.filter(({ job }) => job === report.checked_at).map((asset) => asset.report),
    report.assets,
  );
  await button("Delete the report on clip.mp4").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByText("No checks yet").waitFor();
  assert.deepEqual((await stored(page, { withStills: true })).stills, []);
});

test("what flashes never plays by itself, and only after a warning", async () => {
  const strobe = ["-f", "lavfi", "-i", "color=black:s=320x180:r=25:d=2,negate=enable='mod(floor(n/2),2)'"];
  for (const file of [ffmpeg("strobe.mp4", strobe, "-pix_fmt", "yuv420p"), ffmpeg("strobe.gif", strobe)]) {
    await drop(page, [file]);
    await verdictOf(page, /Failed/);
    await page.locator(".finding-title", { hasText: /flash/i }).first().click();
    const stopped = await position();
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.getByRole("dialog", { name: "This picture flashes" }).waitFor();
    assert.equal(await page.locator("video[src], [autoplay], main img").count(), 0);
    assert.equal(await position(), stopped);
    await button("Play anyway").click();
    await page.waitForFunction((before) => document.querySelector(".position").innerText !== before, stopped);
  }
});

test("no request left the origin, and nothing was thrown", () => {
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(site.url) && !/^(blob|data):/.test(url)),
    [],
  );
  assert.deepEqual(problems, []);
});
