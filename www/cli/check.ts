import { accessSync, constants, existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type { JSHandle, Page } from "playwright-core";
import type { AssetProgress, ExportFormat, Job, JobOptions, Report, Verdict } from "../src/engine/index.ts";
import { jsonFiles, listFiles, requireFile, type GivenFile } from "./files.ts";
import { GATE_FLAGS, GATE_HELP, gateOptions, sendMessage } from "./gate.ts";
import { onInterrupt } from "./interrupt.ts";
import { ProgressBar } from "./progress.ts";
import { handOver, readWith, withEngine } from "./session.ts";
import { CommandError } from "./usage.ts";

export const CHECK_HELP = `vera check FILE|DIR... [options]
  Checks the files as one job. Exit 0: pass. 1: fail. 2: bad usage, bad plan or no browser. 3: incomplete.
  --profile NAME         The destination, such as youtube or podcast, or a profile's JSON file
  --plan FILE            What was intended: scenes, holds, script, limits
  --deep                 Also listen to the speech and read the screen
  --json                 Print the report as JSON
  --export FILE          Also save it as .json, .html, .csv, .md, .edl or .txt; may be repeated
  --models DIR           Models of your own, used before the built-in ones
  --whisper NAME         The Whisper model's folder among the models
${GATE_HELP}`;

const FLAGS = {
  profile: { type: "string" },
  plan: { type: "string" },
  deep: { type: "boolean" },
  json: { type: "boolean" },
  export: { type: "string", multiple: true },
  models: { type: "string" },
  whisper: { type: "string" },
  ...GATE_FLAGS,
} as const;
type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"];

const EXIT: Record<Verdict, number> = { pass: 0, pass_with_warnings: 0, fail: 1, incomplete: 3 };
const FORMATS: Record<string, ExportFormat> = {
  ".json": "json",
  ".html": "html",
  ".csv": "csv",
  ".md": "markdown",
  ".edl": "edl",
  ".txt": "text",
};

export async function check(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: FLAGS });
  const given = withoutOwnFiles(listFiles(positionals), positionals, values);
  for (const { location } of given) requireFile(location);
  if (given.length === 0) throw new CommandError("there is no file to check. See `vera check --help`.");
  const exports = (values.export ?? []).map((location) => ({ location, format: exportFormat(location, given) }));
  const hasColour = process.stdout.isTTY && process.stdout.hasColors();
  return withEngine(async (page) => {
    const job = await openJob(page, given, await optionsOf(values, page));
    const { json, isInterrupted } = await runJob(page, job);
    const written = (format: ExportFormat): Promise<string> =>
      job.evaluate(
        async (job, { json, format }) => {
          const file = await window.vera.exportReport(JSON.parse(json), format, job.files);
          // A spreadsheet's byte-order mark must survive.
          return new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
        },
        { json, format },
      );
    process.stdout.write(values.json ? `${json}\n` : await written(hasColour ? "coloured_text" : "text"));
    for (const { location, format } of exports) {
      // The next attempt needs the decisions and digests of the last whole one.
      const isPrevious = values.previous !== undefined && path.resolve(values.previous) === path.resolve(location);
      if (isInterrupted && isPrevious) console.error(`vera: ${location} still holds the attempt before.`);
      else writeFileSync(location, await written(format));
    }
    const report = JSON.parse(json) as Report;
    sendMessage(report, values);
    return EXIT[report.verdict];
  }, values.models);
}

/** A folder that is checked may also hold the plan, or the last run's report. Those are not assets. */
function withoutOwnFiles(files: GivenFile[], named: string[], flags: Flags): GivenFile[] {
  const own = [
    flags.plan,
    flags.profile,
    flags.previous,
    ...(flags.history === undefined ? [] : keptReports(flags.history, named)),
    flags.messages,
    flags.recipients,
    flags["published-copy"],
    ...(flags.export ?? []),
  ];
  const isIn = (list: (string | undefined)[], { location }: GivenFile): boolean =>
    list.some((item) => item && path.resolve(item) === location);
  return files.filter((file) => isIn(named, file) || !isIn(own, file));
}

/** The JSON files of a history folder, plans aside. A folder that holds what was named for checking hides nothing. */
function keptReports(history: string, named: string[]): string[] {
  if (named.some((target) => !path.relative(history, target).startsWith(".."))) return [];
  return jsonFiles([history]).filter((location) => !/\bplan\.json$/i.test(location));
}

/** Refuses, before any work is done, a file that could not or should not be written. */
function exportFormat(location: string, given: GivenFile[]): ExportFormat {
  const format = FORMATS[path.extname(location).toLowerCase()];
  if (!format)
    throw new CommandError(`--export ${location}: the name ends in one of ${Object.keys(FORMATS).join(", ")}.`);
  if (given.some((file) => file.location === path.resolve(location)))
    throw new CommandError(`--export would overwrite ${location}, which is being checked.`);
  accessSync(existsSync(location) ? location : path.dirname(location), constants.W_OK);
  return format;
}

async function optionsOf(flags: Flags, page: Page): Promise<JobOptions> {
  const isProfileFile = flags.profile !== undefined && /\.json$/i.test(flags.profile);
  const own = await readWith(page, "readProfile", isProfileFile ? flags.profile : undefined);
  return {
    profile: own?.name ?? flags.profile,
    profiles: own && [own],
    plan: await readWith(page, "readPlan", flags.plan),
    deep: flags.deep,
    models: { whisper: flags.whisper },
    ...(await gateOptions(flags, page)),
  };
}

async function openJob(page: Page, given: GivenFile[], options: JobOptions): Promise<JSHandle<Job>> {
  const files = await handOver(
    page,
    given.map(({ location }) => location),
  );
  return files.evaluateHandle(
    (files, { paths, options }) =>
      window.vera.Job.open(
        files.map((file, index) => ({ file, path: paths[index] ?? file.name })),
        JSON.parse(options),
      ),
    { paths: given.map((file) => file.path), options: JSON.stringify(options) },
  );
}

/** Gives the report as JSON, which crosses from the browser far faster than an object. */
async function runJob(page: Page, job: JSHandle<Job>): Promise<{ json: string; isInterrupted: boolean }> {
  const bar = new ProgressBar(await job.evaluate(({ files }) => files.map(({ name }) => name)));
  await page.exposeFunction("showProgress", (progress: AssetProgress) => bar.update(progress));
  let isInterrupted = false;
  onInterrupt(() => {
    isInterrupted = true;
    bar.clear();
    console.error("vera: stopping, to report what is finished.");
    // A browser that has gone fails the run below too.
    job.evaluate((job) => job.cancel()).catch(() => undefined);
  });
  try {
    const json = await job.evaluate(async (job) => {
      job.on("progress", Reflect.get(window, "showProgress"));
      return JSON.stringify(await job.run(), null, 2);
    });
    return { json, isInterrupted };
  } finally {
    bar.clear();
  }
}
