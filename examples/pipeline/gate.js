// The last step of a pipeline: checks a finished job, and hands Vera's message to whoever has the job next.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const VERA = fileURLToPath(new URL("../../www/cli/vera.js", import.meta.url));
const RECIPIENTS = fileURLToPath(new URL("recipients.json", import.meta.url));
const USAGE_EXIT = 2;

const [job, records] = process.argv.slice(2);
if (!records) {
  console.error("Usage: node examples/pipeline/gate.js JOB_FOLDER RECORDS_FOLDER");
  process.exit(USAGE_EXIT);
}
mkdirSync(records, { recursive: true });
const [report, messages] = ["report.json", "messages.jsonl"].map((name) => path.join(records, name));

// The last report makes this the next attempt, and lets Vera carry what has not changed.
const previous = existsSync(report) ? ["--previous", report] : [];
const options = [...previous, "--export", report, "--messages", messages, "--recipients", RECIPIENTS];
const readMessages = () => (existsSync(messages) ? readFileSync(messages, "utf8") : "");
const earlier = readMessages();
spawnSync(process.execPath, [VERA, "check", job, ...options], { stdio: ["ignore", "ignore", "inherit"] });
// A check that could not start adds no line, and an earlier attempt's must not be taken for its answer.
const added = readMessages().slice(earlier.length);
if (!added) process.exit(USAGE_EXIT);

const message = JSON.parse(added);
console.log(message.line);
for (const recipient of message.to) {
  appendFileSync(path.join(records, `${recipient}.inbox`), tasksOf(message).join("\n") + "\n");
}
process.exitCode = mayUpload(message) ? 0 : 1;

function mayUpload({ type, payload }) {
  return type === "VERA_CLEARED" || (type === "VERA_DECIDED" && payload.proceed);
}

function tasksOf({ type, payload, line }) {
  if (payload.escalation) return [`${payload.escalation.reason} Choose with: vera decide`];
  switch (type) {
    case "VERA_CLEARED":
      return payload.files.map(({ name, sha256 }) => `Upload ${name} (${sha256}).`);
    case "VERA_FAILED":
      return payload.failures.map(({ asset, finding }) => `${asset}: ${finding.message} ${finding.fix}`);
    case "DOMAIN_11_WARNING":
      return payload.failing_signals.map(
        ({ name, score, threshold }) => `Raise ${name} from ${score} to ${threshold}.`,
      );
    default:
      return [line];
  }
}
