// A finished report never changes, and nothing that a user has is lost.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { openSite } from "../support/browser.js";
import { resultId, sitDown, stored } from "../support/desk.js";
import { clip, write } from "../support/media.js";
import { drop, hold, verdictOf, violations } from "../support/page.js";

const video = clip("loud.mp4", { seconds: 2, size: "320x180" });
const note = write("note.txt", "We open at nine.");
const [draft, second] = [write("draft.txt", "We open at TBD."), write("draft_v2.txt", "We shut at TBD.")];
const plan = write("house.plan.json", '{"banned": ["dear"]}');
const profile = (name, title) => write(`${title}.json`, JSON.stringify({ name, title }));

let site;
before(async () => (site = await openSite()));
after(() => site.close());

test("the next job's choices, and saving or deleting a profile, leave a report as it was, or deleted", async (t) => {
  const { page, go, choose, check, pick, button, remove, report } = await sitDown(t, site);
  await choose("Destination", "ebu-r128");
  assert.match(await check(video), /^Failed/);
  const [written, kept] = [await report(), await stored(page)];
  await go("Check");
  await choose("Destination", "");
  await go("Rules");
  await pick("Import a destination", profile("office", "Office"));
  await button("Delete Office").click();
  await button("Delete").click();
  await go("History");
  assert.match(await page.locator(".listing").innerText(), /EBU R 128.*Not ready/s);
  await go("Report");
  assert.deepEqual([await report(), await stored(page)], [written, kept]);

  await remove("loud.mp4");
  await page.getByText("No checks yet").waitFor();
  await go("Check");
  await choose("Destination", "youtube");
  await check(note);
  assert.deepEqual(
    (await stored(page)).jobs.flatMap(({ names }) => names),
    ["note.txt"],
  );
});

test("judging again adds a result beside the earlier one, and chooses nothing for the next job", async (t) => {
  const { page, go, choose, check, judged, unfold, report } = await sitDown(t, site);
  await check(video);
  const first = await report();
  assert.match(await judged(() => choose("Destination", "ebu-r128")), /^Failed/);
  await unfold("Result 2 of 2");
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "First check" }).click();
  await page.getByText("An earlier result").waitFor();
  assert.deepEqual(await report(), first);
  await page.getByRole("link", { name: "Show the latest" }).click();
  await verdictOf(page, /Failed/);
  await go("Check");
  await page.getByRole("heading", { name: "Drop files or a folder here" }).waitFor();
  assert.equal(await page.getByLabel("Destination").inputValue(), "");

  await page.reload();
  await go("History");
  await page.getByRole("link", { name: "First check" }).waitFor();
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "First check" }).click();
  await page.getByText("An earlier result").waitFor();
  assert.deepEqual(await report(), first);
});

test("an approval stands when a plan is picked for the next clip", async (t) => {
  const { page, go, choose, check, pick, decide, shows } = await sitDown(t, site);
  await check(draft);
  await check(second);
  await decide("Approve anyway", "The date follows");
  const address = page.url();
  await go("Rules");
  await pick("Import a plan", plan);
  await go("Check");
  await choose("Plan", "house");
  await go("History");
  await page.getByText("Approved").waitFor();
  await page.goto(address);
  await page.reload();
  await shows(/The date follows.*Next: publisher/s);
});

test("a decision stays, as superseded, and a withdrawn waiver stays, as withdrawn", async (t) => {
  const { page, check, decide, waive, judged, button, pick, unfold, shows, report } = await sitDown(t, site);
  const decisions = async () => (await report()).gate.decisions.map((it) => [it.by, it.reason, it.superseded]);
  await check(draft);
  await check(second);
  await decide("Stop the job", "Wrong brief");
  await unfold("Gate");
  await judged(() => pick("Choose the copy", note));
  assert.deepEqual(await decisions(), [["The producer", "Wrong brief", undefined]]);

  assert.match(await waive("A joke"), /^Passed/);
  await shows(/No longer applies.*Stopped.*Wrong brief.*The producer/s);
  assert.deepEqual(await decisions(), [["The producer", "Wrong brief", true]]);
  await judged(() => button("No longer intended").click());
  await button("Write a plan").click();
  await page.getByLabel("Banned words").fill("shut");
  await judged(() => button("Judge by this plan").click());
  assert.deepEqual(await decisions(), [["The producer", "Wrong brief", true]]);

  await page.reload();
  await unfold("1 marked as intended, 1 no longer");
  assert.match(await page.getByRole("list", { name: "Marked as intended" }).innerText(), /A joke.*No longer intended/s);
  assert.deepEqual(await violations(page), []);
  assert.match(await check(second), /^Failed/);
  assert.deepEqual(
    (await stored(page)).record.map(({ type }) => type),
    ["decision", "waiver", "withdrawal"],
  );
});

test("adding a file to a running batch measures no other file again, and the history gets one report", async (t) => {
  const { page, pick, go } = await sitDown(t, site);
  const result = (name) => page.getByRole("row").filter({ hasText: name }).locator(".result");
  await hold(page, "picture");
  await drop(page, [video, note, draft]);
  await Promise.all([
    result("note.txt").getByText("Ready", { exact: true }).waitFor(),
    result("draft.txt").getByText("Not ready").waitFor(),
  ]);
  await page.waitForFunction(() => globalThis.held.length > 0);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    globalThis.measured = new Set();
    Worker.prototype.postMessage = function (message, ...rest) {
      const { task, files } = message.argumentList?.[0]?.value ?? {};
      if (["copy", "container", "picture"].includes(task?.stage)) globalThis.measured.add(files[task.asset].name);
      return post.call(this, message, ...rest);
    };
  });
  await pick("Add files", write("late.txt", "We close at five."));
  await result("late.txt").getByText("Ready", { exact: true }).waitFor();
  assert.match(await result("note.txt").innerText(), /Ready/);
  await hold(page, undefined);
  assert.match(await verdictOf(page), /3 of 4 may ship.*50 of 50 frames/);
  assert.deepEqual(await page.evaluate(() => [...globalThis.measured]), ["late.txt"]);
  await go("History");
  await page.locator(".listing").waitFor();
  assert.deepEqual(await page.locator(".listing a").allInnerTexts(), ["draft.txt and 3 more files"]);
});

test("a file that takes another's place is measured afresh, as the next attempt", async (t) => {
  const { check, judged, pick, shows } = await sitDown(t, site);
  await check(draft, note);
  assert.match(
    await judged(() => pick("Add files", write("mended/draft.txt", "We open at ten."))),
    /^Passed.*Both may ship/,
  );
  await shows(/Version 2: 1 fixed/);
});

test("no profile or plan takes another's place, or a built-in one's", async (t) => {
  const { page, go, pick, button } = await sitDown(t, site);
  await go("Rules");
  for (const label of ["New plan", "New plan", "New destination", "New destination"]) {
    await button(label).click();
    await button("Save").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }
  await pick("Import a destination", [profile("My-Destination", "Theirs"), profile("youtube", "Shadow")]);
  await pick("Import a plan", write("My plan.plan.json", '{"banned": ["dear"]}'));
  await Promise.all([button("Edit Shadow 2").waitFor(), button("Edit My plan 3").waitFor()]);
  for (const [name, refusal] of [
    ["TikTok", /built-in/],
    ["my-destination-2", /Another one is saved/],
  ]) {
    await button("Edit my-destination").click();
    await page.getByLabel("Name", { exact: true }).fill(name);
    await button("Save").click();
    assert.match(await page.getByRole("dialog").getByRole("alert").innerText(), refusal);
    await button("Cancel").click();
  }
  const { profiles, plans } = await stored(page);
  assert.deepEqual(
    profiles.map(({ name }) => name),
    ["My-Destination-3", "my-destination", "my-destination-2", "youtube-2"],
  );
  assert.deepEqual(
    plans.map(({ plan }) => plan.banned),
    [undefined, undefined, ["dear"]],
  );
});

test("Escape asks before it discards a filled form, however often it is pressed", async (t) => {
  const { page, go, button } = await sitDown(t, site);
  const form = page.getByRole("dialog", { name: "Plan" });
  await go("Rules");
  await button("New plan").click();
  await form.press("Escape");
  await form.waitFor({ state: "detached" });
  await button("New plan").click();
  await page.getByLabel("Script").fill("47");
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("Escape");
  await button("Keep editing").click();
  assert.equal(await page.getByLabel("Script").inputValue(), "47");
  await page.keyboard.press("Escape");
  await button("Discard").click();
  await form.waitFor({ state: "detached" });
});

test("a drop during a check, and Back and Forward, stop nothing and lose no player", async (t) => {
  const { page, check, go } = await sitDown(t, site);
  await hold(page, "picture");
  await drop(page, [video]);
  await page.waitForFunction(() => globalThis.held.length > 0);
  await check(note);
  await page.goBack();
  await verdictOf(page, /Checking/);
  await go("History");
  await page.locator(".listing").getByText("Checking").waitFor();
  await hold(page, undefined);
  await page.locator(".listing").getByText("Checking").waitFor({ state: "detached" });
  await page.goBack();
  assert.match(await verdictOf(page), /^Passed.*50 of 50 frames/);
  await check(draft);
  await page.goBack();
  await page.getByText("frame 1 of 50").waitFor();
  await page.goForward();
  await page.getByRole("button", { name: "This is intended" }).waitFor();
});

test("a failure that was found before a reload is the interrupted report's verdict", async (t) => {
  const { page, report } = await sitDown(t, site);
  await hold(page, "picture");
  await drop(page, [video, draft]);
  await page.getByRole("row").filter({ hasText: "draft.txt" }).locator(".result").getByText("Not ready").waitFor();
  await stored(page);
  await page.reload();
  await verdictOf(page, /Failed/);
  const { gate } = await report();
  assert.deepEqual([gate.status, gate.message.type, gate.proceed], ["FAILED", "VERA_FAILED", false]);
});

test("what another tab deletes stays deleted, even if this tab has not heard of it", async (t) => {
  const deaf = () => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} });
  for (const before of [undefined, deaf]) {
    const { page, check, newTab, button } = await sitDown(t, site, { before });
    await check(draft);
    const [id, other] = [resultId(page), await newTab()];
    await other.remove("draft.txt");
    await other.page.getByText("No checks yet").waitFor();
    if (before) {
      await button("This is intended").click();
      await page.getByLabel("Why is it intended?").fill("A joke");
      await button("Mark as intended").click();
    }
    await page.getByText("There is no such report").waitFor();
    const { jobs, assets, record, deleted } = await stored(page);
    assert.deepEqual([jobs, assets, record, deleted], [[], [], [], [{ origin: id }]]);
  }
});
