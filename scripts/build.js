// Builds the core and FFmpeg into pkg, the site into www/dist, the command line into www/cli/dist, and the library's
// types into www/types.
// `--quick` leaves the core unoptimised; `--web` reuses the core that is already in pkg.
import path from "node:path";
import { parseArgs } from "node:util";
import { precompress } from "./lib/compress.js";
import { placeDictionaries, placeWordNotices } from "./lib/dictionaries.js";
import { placeFfmpeg, placeNotices } from "./lib/ffmpeg.js";
import { placeModels } from "./lib/models.js";
import { listForOffline } from "./lib/offline.js";
import { ROOT, run, runPackage } from "./lib/run.js";
import { BINDGEN, WASM_TARGET, installPackages, rustEnvironment } from "./lib/setup.js";

const { values: options } = parseArgs({ options: { quick: { type: "boolean" }, web: { type: "boolean" } } });

/** The core, and what only some jobs need. */
function buildModules() {
  const env = rustEnvironment();
  const [profile, folder] = options.quick ? ["dev", "debug"] : ["release", "release"];
  // An unoptimised module is many times the size, and worth an optimised tool.
  const [tool, flags] = options.quick ? [["-p", "vera-bindgen"], ["--names"]] : [BINDGEN, []];
  for (const name of ["vera", "vera-extra"]) {
    const build = ["rustc", "--locked", "-p", name, "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
    run("cargo", [...build, "--profile", profile], env);
    const file = `${name.replace("-", "_")}.wasm`;
    const module = path.resolve(ROOT, env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, folder, file);
    run("cargo", ["run", "--locked", "--quiet", ...tool, "--", module, "pkg", ...flags], env);
  }
}

installPackages();
if (!options.web) buildModules();
placeFfmpeg();
placeDictionaries();
runPackage("vite/bin/vite.js", ["build", "www", "--logLevel", "warn"]);
runPackage("vite/bin/vite.js", ["build", "www/cli", "--logLevel", "warn"]);
if (!options.quick && !options.web) {
  runPackage("typescript/bin/tsc", ["--project", "www/tsconfig.types.json"]);
  precompress(path.join(ROOT, "www/dist/assets"));
}
placeNotices(path.join(ROOT, "www/dist"));
placeWordNotices(path.join(ROOT, "www/dist"));
await placeModels(path.join(ROOT, "www/dist/models"));
listForOffline(path.join(ROOT, "www/dist"));
