// The gate on the command line, and the example that wires it into a pipeline.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/browser.js";
import { vera } from "../support/command.js";
import { standIn } from "../support/judge.js";
import { clip, scratch, write } from "../support/media.js";
import { standards } from "../support/records.js";
import { rowOf } from "../support/report.js";

const read = (...parts) => readFileSync(path.join(scratch, ...parts), "utf8");
const linesOf = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the example sends a job back, escalates it, and clears its patched render", async () => {
  const [job, records] = ["job", "records"].map((name) => path.join(scratch, name));
  const [report, messages] = ["report.json", "messages.jsonl"].map((name) => path.join(records, name));
  const step = () => vera([job, records], { script: `${ROOT}examples/pipeline/gate.js` });
  const plan = write("job/plan.json", JSON.stringify({ video_id: "12", standards: standards() }));
  const video = clip("job/clip.mp4", { size: "320x180", af: "volume=0:enable='between(t,0.8,3.2)'" });

  const first = await step();
  assert.equal(first.status, 1, first.stderr);
  assert.match(first.stdout, /^Video 12 goes back: /);
  assert.match(read("records/voice-desk.inbox"), /^clip\.mp4: .*0:00\.8/);
  assert.match((await step()).stdout, /^Video 12 needs a decision/);
  const held = await vera(["verify", report, video, plan, "--cleared"]);
  assert.deepEqual([held.status, held.stdout.includes("The report verifies")], [1, true]);

  const decide = (...more) => vera(["decide", report, "RETRY_WITH_NEW_APPROACH", "--messages", messages, ...more]);
  const nameless = await decide("--reason", "Mix it again");
  assert.deepEqual([nameless.status, nameless.stderr], [2, "vera: a decision needs a name, a reason and a time\n"]);
  assert.match((await decide("--reason", "Mix it again", "--by", "The producer")).stdout, /asks for a new approach/);

  clip("job/clip.mp4", { size: "320x180" });
  assert.equal((await step()).status, 0);
  assert.match(read("records/uploader.inbox"), /^Upload clip\.mp4/);
  assert.deepEqual(
    linesOf(read("records/messages.jsonl")).map(({ type, attempt }) => `${attempt} ${type}`),
    ["1 VERA_FAILED", "2 VERA_FAILED", "2 VERA_DECIDED", "3 VERA_CLEARED"],
  );
  assert.equal((await vera(["verify", report, video, plan, "--cleared"])).status, 0);
  assert.deepEqual(JSON.parse((await vera(["lessons", records])).stdout).failure_rates.audio.checked, 1);
});

test("vera verify takes a report as people save it, and names what was changed", async () => {
  const note = write("note.txt", "Send TBD.\n");
  const { stdout } = await vera(["check", note, "--json"]);
  const verify = (content, ...files) => vera(["verify", write("saved.json", content), ...files]);
  const reordered = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(stdout)).reverse()));
  assert.equal((await verify(Buffer.from(`\ufeff${reordered}\r\n`, "utf16le"), note)).status, 0);

  const edited = JSON.stringify({ ...JSON.parse(stdout), verdict: "pass", approved: true });
  const refused = await verify(edited, write("other/note.txt", "Send it.\n"), write("other.json", "{}"));
  assert.equal(refused.status, 1);
  assert.deepEqual(refused.stdout.match(/(?<=^NO {3}).*/gm), [
    "Its verdict follows from its rows",
    "It is as Vera wrote it",
    "No machine marked it approved",
    "Each given file is one that was checked",
  ]);
  assert.match(refused.stdout, /note\.txt: its SHA-256 is .*\n.*other\.json: no asset was judged by this plan/);

  const wrong = await vera(["check", note, "--previous", write("previous.json", "{}")]);
  assert.deepEqual([wrong.status, /previous\.json: this is not a report/.test(wrong.stderr)], [2, true]);
});

test("the judge's key comes from the environment, and is printed nowhere", async (t) => {
  const KEY = "made-up-key-0123456789";
  const judge = await standIn();
  t.after(judge.close);
  judge.reply = () => ({ status: 429 });
  const flags = ["--judge-api", "anthropic", "--judge-url", judge.origin, "--judge-model", "m", "--judge-retries", "0"];
  const note = write("calm.txt", "Ride on.\n");
  const options = ["--json", "--messages", "-", "--published-copy", note, ...flags];
  const { status, stdout, stderr } = await vera(["check", note, ...options], { env: { VERA_JUDGE_KEY: KEY } });
  assert.deepEqual([status, judge.asked.map(({ key }) => key), (stdout + stderr).includes(KEY)], [3, [KEY], false]);
  assert.equal(rowOf(JSON.parse(stdout).assets[0], "file.published").result, "pass");
  assert.match(linesOf(stderr).at(-1).line, /^calm\.txt could not be fully checked: .*rate limit/);
});
