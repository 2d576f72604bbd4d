// Runs the fuzz targets on stable Rust: `npm run fuzz -- --seconds 60 container image`. It needs a C++ compiler.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { ROOT, output, run, stop } from "./lib/run.js";
import { rustEnvironment } from "./lib/setup.js";

const FUZZ = path.join(ROOT, "crate/fuzz");
/** What `cargo fuzz` passes for libFuzzer to see coverage, without the sanitiser that needs a nightly compiler. */
const COVERAGE = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"];

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "30" } },
  allowPositionals: true,
});
const all = readdirSync(path.join(FUZZ, "fuzz_targets")).map((name) => path.parse(name).name);
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) stop(`There is no target ${unknown}; the targets are ${all.join(", ")}.`);

const env = rustEnvironment();
const host = output("rustc", ["--print", "host-tuple"], env) ?? stop("rustc could not be run.");
const RUSTFLAGS = ["-Cpasses=sancov-module", ...COVERAGE.map((flag) => `-Cllvm-args=-sanitizer-coverage-${flag}`)];
// Naming the target keeps the flags away from build scripts, which do not link libFuzzer.
const build = ["build", "--release", "--manifest-path", path.join(FUZZ, "Cargo.toml"), "--target", host];
run("cargo", [...build, "--target-dir", path.join(FUZZ, "target")], { ...env, RUSTFLAGS: RUSTFLAGS.join(" ") });

for (const target of positionals.length > 0 ? positionals : all) {
  const folder = (/** @type {string} */ kind) => path.join(FUZZ, kind, target) + path.sep;
  for (const kind of ["corpus", "artifacts"]) mkdirSync(folder(kind), { recursive: true });
  const limits = [`-max_total_time=${values.seconds}`, "-timeout=60", "-rss_limit_mb=3000"];
  const options = [...limits, `-artifact_prefix=${folder("artifacts")}`, "-verbosity=0", "-print_final_stats=1"];
  console.error(`\n== ${target}`);
  // A target with no seeds of its own starts from everyone's.
  const inputs = [folder("corpus"), existsSync(folder("seeds")) ? folder("seeds") : path.join(FUZZ, "seeds")];
  run(path.join(FUZZ, "target", host, "release", target), [...options, ...inputs]);
}
