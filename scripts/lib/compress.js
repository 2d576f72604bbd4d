import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";

/**
 * Writes a `.br` copy beside each file of a first visit. A server that compresses as it sends does far less well.
 * @param {string} assets the site's folder of scripts, styles and the core
 */
export function precompress(assets) {
  for (const name of readdirSync(assets).filter((name) => !name.startsWith("on-use-"))) {
    const file = path.join(assets, name);
    writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file)));
  }
}
