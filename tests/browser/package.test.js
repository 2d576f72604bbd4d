import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/browser.js";
import { vera } from "../support/command.js";
import { scratch, write } from "../support/media.js";
import { assertResult, assetOf } from "../support/report.js";

const project = path.dirname(write("project/package.json", '{"private": true, "type": "module"}'));
const installed = path.join(project, "node_modules/vera-check");
// `npm test` passes the checkout's settings down in these.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_.*prefix$/.test(name)));
const npm = (cwd, ...args) => execFileSync("npm", [...args, "--ignore-scripts", "--loglevel=error"], { cwd, env });

npm(ROOT, "pack", "--pack-destination", scratch);
const archive = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
npm(project, "install", "--prefer-offline", "--no-audit", path.join(scratch, archive));

test("the packed command works outside the checkout, with its models", async () => {
  const script = path.join(installed, JSON.parse(readFileSync(path.join(installed, "package.json"))).bin.vera);
  const { status, stdout } = await vera(["check", "--json", `${ROOT}www/public/sample`], { script, cwd: project });
  const report = JSON.parse(stdout);
  assert.equal(status, 1);
  assertResult(assetOf(report, "sample.mp4"), "picture.blank", "fail");
  assert.equal(
    typeof assetOf(report, "sample.srt").rows.find((row) => row.check === "captions.sync").measured.offset_s,
    "number",
  );
});

test("the packed types describe the library", () => {
  const program = `import { check } from "vera-check";
    const report = await check([new File([], "a.mp4")], { profile: "youtube", plan: { banned: ["cheap"] } });
    export const verdict: "pass" | "pass_with_warnings" | "incomplete" | "fail" = report.verdict;
    // @ts-expect-error a report has no such field
    report.approved;
    // @ts-expect-error a plan has no such key
    await check([], { plan: { hold: [] } });`;
  const options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--target", "es2023"];
  const tsc = [`${ROOT}node_modules/typescript/bin/tsc`, ...options, write("project/use.ts", program)];
  assert.equal(execFileSync(process.execPath, tsc, { cwd: project, encoding: "utf8" }), "");
});
