// Using the page as a person does.
import { readFileSync } from "node:fs";
import path from "node:path";
import axe from "axe-core";

const PATIENCE_MS = 60_000;
const VERDICTS = {
  fail: "Failed",
  incomplete: "Incomplete",
  pass_with_warnings: "Passed, with warnings",
  pass: "Passed: no fault found",
  working: "Checking",
};

/** A first visit. `problems` gathers uncaught errors, and `requests` every address that the page or a worker asked for. */
export async function visit(site, { before, showsPipeline, startsDeep = false, ...options } = {}) {
  const context = await site.browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(prefer, { showsPipeline, startsDeep: startsDeep && undefined });
  const page = await context.newPage();
  const [problems, requests] = [[], []];
  page.on("pageerror", (error) => problems.push(error.message));
  context.on("request", (request) => requests.push(request.url()));
  if (before) await page.addInitScript(before);
  await page.goto(site.url);
  return { context, page, problems, requests };
}

/** Runs in the page: the settings of a first visit. Most tests want no deep check to start by itself. */
function prefer(choices) {
  if (top === self && location.protocol === "http:") localStorage["vera.preferences/1"] ??= JSON.stringify(choices);
}

/** Runs in the page, as `before`, to make `hold` work. */
export function holdable() {
  const post = Worker.prototype.postMessage;
  globalThis.held = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    const first = message.argumentList?.[0]?.value;
    const names = [message.path?.[0], first, first?.task?.stage];
    const send = () => post.call(this, message, ...rest);
    if (globalThis.holding && names.includes(globalThis.holding)) globalThis.held.push(send);
    else send();
  };
}

/** Keeps back the stage, worker's method or core function of this name, and lets go of what was kept before. */
export function hold(page, name) {
  return page.evaluate((name) => {
    globalThis.holding = name;
    for (const send of globalThis.held.splice(0)) send();
  }, name);
}

/** Drops the files on the page, and waits for their check to start. */
export async function drop(page, paths) {
  const files = paths.map((file) => [path.basename(file), readFileSync(file, "base64")]);
  const before = page.url();
  const dataTransfer = await page.evaluateHandle((given) => {
    const transfer = new DataTransfer();
    for (const [name, data] of given)
      transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.waitForURL((url) => url.href !== before);
}

/** The report's verdict by name, once it matches, and then all that the page says of it. */
export async function verdictOf(page, pattern = /Passed|Failed|Incomplete/) {
  const wanted = Object.keys(VERDICTS).filter((verdict) => pattern.test(VERDICTS[verdict]));
  const banner = page.locator(wanted.map((verdict) => `.verdict[data-verdict=${verdict}]`).join());
  const [verdict, text] = await banner.evaluate((it) => [
    it.dataset.verdict,
    it.querySelector(".verdict-text").innerText,
  ]);
  return `${VERDICTS[verdict]}. ${text.replace(/\s+/g, " ")}`;
}

/** Waits until the page's headline is this. */
export function answered(page, sentence) {
  return page.getByRole("heading", { level: 1, name: sentence, exact: true }).waitFor();
}

/** The name and the text of the file that `act` downloads. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** Exports the report on screen. `format` is the start of its button's name, such as "JSON". */
export async function exported(page, format) {
  await page.getByRole("button", { name: "Export", exact: true }).click();
  return downloaded(page, () => page.getByRole("dialog").getByRole("button", { name: format }).click());
}

/** What axe finds wrong with the page, in the light and in the dark theme. */
export async function violations(page) {
  const found = [];
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const results = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
    found.push(
      ...results.violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${colorScheme}: ${id} at ${target}`)),
    );
  }
  return found;
}
