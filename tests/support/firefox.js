// The built site in Firefox, which Playwright cannot drive without a build of its own.
import puppeteer from "puppeteer-core";
import { findOnPath } from "../../www/cli/dist/browser.js";
import { serveSite } from "./browser.js";

function findFirefox() {
  const found = process.env.VERA_FIREFOX ?? findOnPath(["firefox-esr", "firefox"]);
  if (!found) throw new Error("Install Firefox, or set VERA_FIREFOX to its path.");
  return found;
}

/** Like `openEngine`. `choose(paths)` gives the page's file input, holding those files. */
export async function openFirefox() {
  const patience = { timeout: 180_000, protocolTimeout: 900_000 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findFirefox(), ...patience });
  const site = await serveSite();
  const page = await browser.newPage();
  await page.goto(`${site.url}headless.html`, { timeout: patience.timeout });
  async function choose(paths) {
    const input = await page.$("input");
    await input.evaluate((element) => void (element.value = ""));
    await input.uploadFile(...paths);
    return input;
  }
  const run = async ({ files }) => JSON.stringify(await window.vera.check([...files]));
  const check = async (paths) => JSON.parse(await (await choose(paths)).evaluate(run));
  return { page, choose, check, close: () => (site.close(), browser.close()) };
}
