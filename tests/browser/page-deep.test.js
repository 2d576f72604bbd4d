// The deep check that the page starts by itself.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { openSite } from "../support/browser.js";
import { sitDown } from "../support/desk.js";
import { text } from "../support/lettering.js";
import { clip } from "../support/media.js";
import { hold, holdable, verdictOf } from "../support/page.js";
import { assertResult } from "../support/report.js";

const small = { seconds: 3, size: "320x180" };
const ground = "drawbox=y=60:h=60:c=0x102040:t=fill";
const draft = clip("draft.mp4", { ...small, vf: `${ground},${text("Lorem ipsum dolor", 24)}` });
const gap = clip("gap.mp4", { ...small, vf: "drawbox=c=black:t=fill:enable='between(n,25,44)'" });
const STARTED = "Vera has started a deep check";

let site;
before(async () => (site = await openSite()));
after(() => site.close());

/** The screen is not read until the test lets go. */
async function sitDownHolding(t) {
  const steps = await sitDown(t, site, { before: holdable, startsDeep: true });
  await hold(steps.page, "screen_text");
  return steps;
}

test("the first answer stands while the page looks deeper, and then gives way to what it finds", async (t) => {
  const { page, check, judged, report } = await sitDownHolding(t);
  assert.match(await check(draft), /^Passed/);
  await page.getByText(STARTED).waitFor();
  assert.equal((await report()).deep, false);
  assert.match(await judged(() => hold(page, undefined)), /^Failed/);
  const { deep, assets } = await report();
  assert.equal(deep, true);
  assertResult(assets[0], "text.placeholder", "fail");
});

test("stopping it keeps the first answer, and it can still be asked for", async (t) => {
  const { page, check, judged, button } = await sitDownHolding(t);
  await check(draft);
  await page.waitForFunction(() => globalThis.held.length > 0);
  await button("Stop it").click();
  await hold(page, undefined);
  assert.match(await verdictOf(page), /^Passed.*Nobody has listened/);
  assert.match(await judged(() => page.getByRole("button", { name: /^Run a deep check/ }).click()), /^Failed/);
});

test("a waiver is answered at once, and the deep check starts again after it", async (t) => {
  const { page, check, judged, waive, report } = await sitDownHolding(t);
  assert.match(await check(gap), /^Failed/);
  await page.waitForFunction(() => globalThis.held.length > 0);
  assert.match(await waive("A pause for effect"), /^Passed/);
  await page.getByText(STARTED).waitFor();
  assert.match(await judged(() => hold(page, undefined)), /^Passed/);
  assert.equal((await report()).deep, true);
});

test("without its models it holds nothing back, and says that it did not finish", async (t) => {
  const { page, check, judged, button } = await sitDown(t, site, { startsDeep: true });
  await page.context().route("**/models/**", (route) => route.fulfill({ status: 404 }));
  await check(draft);
  await page.getByText("A deep check could not examine everything").waitFor();
  assert.match(await verdictOf(page), /^Passed/);
  assert.match(await judged(() => button("See its result").click()), /^Incomplete/);
});

test("it is turned off in the settings", async (t) => {
  const { page, check, go } = await sitDown(t, site, { startsDeep: true });
  await go("Settings");
  await page.getByLabel("Start it by itself after the first answer").uncheck();
  assert.match(await check(draft), /^Passed.*Nobody has listened/);
});
