// Takes docs/screenshot.png: the sample's report, with a finding shown. It needs a build, Chromium and FFmpeg.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./lib/run.js";

// The type check would follow a plain import into built files.
const { openSite } = await import(pathToFileURL(path.join(ROOT, "tests/support/browser.js")).href);

const site = await openSite();
try {
  const page = await site.browser.newPage({ viewport: { width: 1400, height: 1120 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  // A deep check would change the report under the camera.
  await page.addInitScript(() => localStorage.setItem("vera.preferences/1", '{"startsDeep": false}'));
  await page.goto(site.url);
  await page.getByRole("button", { name: "Try a sample" }).click();
  await page.getByRole("heading", { name: /^Not ready/ }).waitFor();
  await page
    .getByRole("button", { name: /Frozen/ })
    .first()
    .click();
  await page.locator("vera-player [aria-busy=false]").waitFor();
  await page.waitForFunction(() => !document.querySelector('vera-still canvas[width="1"]'));
  await page.evaluate(() => scrollTo(0, 0));
  await page.mouse.move(0, 0);
  // 256 colours take a third of the bytes.
  const palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse";
  execFileSync("ffmpeg", ["-v", "error", "-y", "-i", "-", "-vf", palette, path.join(ROOT, "docs/screenshot.png")], {
    input: await page.screenshot(),
  });
} finally {
  await site.close();
}
