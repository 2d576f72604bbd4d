// What a first visit downloads, before any model.
import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { ROOT, openSite } from "../support/browser.js";
import { clip } from "../support/media.js";
import { drop, verdictOf, visit } from "../support/page.js";
import { printTable } from "./figures.js";

const sizes = new Map();

function megabytes(files) {
  const totals = [0, 0];
  for (const file of new Set(files)) {
    const bytes = readFileSync(`${ROOT}www/dist/${file}`);
    if (!sizes.has(file)) sizes.set(file, [brotliCompressSync(bytes).length, gzipSync(bytes, { level: 9 }).length]);
    sizes.get(file).forEach((size, method) => (totals[method] += size));
  }
  return totals.map((total) => (total / 1e6).toFixed(2));
}

export async function measure() {
  const site = await openSite();
  try {
    const { page, requests } = await visit(site);
    await drop(page, [clip("clip.mp4")]);
    await verdictOf(page);
    const loaded = requests.filter((url) => url.startsWith(site.url));
    const files = loaded.map((url) => url.slice(site.url.length) || "index.html");
    const stored = readFileSync(`${ROOT}www/dist/sw.js`, "utf8").matchAll(/url:"([^"]+)"/g);
    printTable(
      ["Download", "MB with Brotli", "MB with gzip"],
      [
        ["The page, and a video's check", ...megabytes(files)],
        [
          "With all that is stored for use offline",
          ...megabytes([...files, "sw.js", ...Array.from(stored, ([, url]) => url)]),
        ],
      ],
    );
  } finally {
    await site.close();
  }
}
