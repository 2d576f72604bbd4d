import type { CoreJob, GateMessage, Parcel, Plan, Report, Settings, Task, Timeline, TracksParams } from "#core";
import { UsageError, faultOf } from "./fault.ts";
import { copies } from "./compare/copies.ts";
import { takeDigest } from "./digests.ts";
import { renderHtml } from "./gate/render.ts";
import { Handover } from "./handover.ts";
import { judge, type JobMethod } from "./judge.ts";
import { poolFor } from "./pool.ts";
import { ProgressTracker, type AssetProgress } from "./progress.ts";

export type { AssetProgress, AssetState } from "./progress.ts";

export interface GivenFile {
  file: File;
  path: string;
  /** A file that a person named is never skipped. By default that is one whose path holds no folder. */
  isNamed?: boolean;
}

/** A file, with its path where it came from a folder. */
export type JobFile = File | GivenFile;

export interface JobOptions extends Omit<Settings, "build"> {
  /** Values that stages need and reports must never hold, such as the vision judge's key. */
  secrets?: Record<string, string>;
}

export interface JobEvents {
  progress: AssetProgress;
  /** More is known of this asset: `assetReport` gives the news. */
  measured: { asset: number };
  /** Nothing is left to run. It fires again after a retry or a change of settings. */
  report: Report;
  /** The gate's answer, whenever it changes. It is also dispatched on `globalThis`, named by its `type`. */
  message: GateMessage;
}

let nextRank = 0;

interface AssetRun {
  tracker: ProgressTracker;
  cancel: AbortController;
  rank: number;
  /** Calls and tasks under way. */
  busy: number;
  handover?: Handover;
}

/** Files that are checked together. It keeps their measurements, so other settings are judged without decoding. */
export class Job {
  #judge = judge();
  #id: number;
  readonly #runs: AssetRun[] = [];
  readonly #events = new EventTarget();
  readonly #work = new Set<Promise<void>>();
  #given: readonly GivenFile[] = [];
  #files: readonly File[] = [];
  #options: JobOptions;
  #wantsPartials = false;
  #lastMessage = "";
  #finished: Promise<Report> | undefined;

  /** Rejects with a `UsageError` for a bad plan, profile or option. Nothing is measured before `run`. */
  static async open(given: Iterable<JobFile>, options: JobOptions = {}): Promise<Job> {
    const files = Array.from(given, withPath);
    const dated = { checked_at: new Date().toISOString(), ...options };
    const { id, isAsset } = await judge().call((api) => api.open(files, settingsJson(dated)));
    const job = new Job(id, dated);
    job.#take(files, isAsset);
    return job;
  }

  private constructor(id: number, options: JobOptions) {
    this.#id = id;
    this.#options = options;
  }

  /** The assets' files, in the report's order. Plans and skipped files are not among them. */
  get files(): readonly File[] {
    return this.#files;
  }

  /** All that it was given, plans and skipped files too. */
  get given(): readonly GivenFile[] {
    return this.#given;
  }

  get options(): JobOptions {
    return this.#options;
  }

  /** Returns a function that stops the listening. */
  on<Name extends keyof JobEvents>(name: Name, listener: (detail: JobEvents[Name]) => void): () => void {
    this.#wantsPartials ||= name === "measured";
    const handle = (event: Event): void => listener((event as CustomEvent<JobEvents[Name]>).detail);
    this.#events.addEventListener(name, handle);
    return () => this.#events.removeEventListener(name, handle);
  }

  /** Measures what is still needed, and gives the report when nothing is left to run. */
  run(): Promise<Report> {
    this.#advanceAll();
    return this.#whenFinished();
  }

  /** Judges by other options. Only what they shape (such as zones, the flash rule and models) is measured again. */
  async configure(options: JobOptions): Promise<void> {
    const dated = { checked_at: this.#options.checked_at, ...options };
    await this.#reviveIfIdle();
    await this.call("configure", settingsJson(dated));
    this.#options = dated;
  }

  /**
   * Adds files, each in the place of any with its path, and judges by `options` from now on. The other files keep their
   * places and their measurements, and go on if they are running. It rejects as `open` does, and then changes nothing.
   * `without` names the paths of files to take out, which is only possible while nothing is running.
   */
  async add(
    more: Iterable<JobFile>,
    options: JobOptions = this.#options,
    without: readonly string[] = [],
  ): Promise<void> {
    if (without.length > 0 && this.#work.size > 0) throw new UsageError("files cannot be taken out of a running job");
    const rest = this.#given.filter(({ path }) => !without.includes(path));
    const given = withFiles(rest, more);
    const dated = { checked_at: this.#options.checked_at, ...options };
    const isKept = given.map(({ file }, place) => file === rest[place]?.file);
    await this.#reviveIfIdle();
    const isAsset = await this.#judge.call((api) => api.reopen(this.#id, given, isKept, settingsJson(dated)));
    this.#options = dated;
    this.#take(given, isAsset);
  }

  /**
   * Measures what other options need, and takes them on if their report `isWanted`. Otherwise, or at `signal`, the job
   * goes back to its own. Nothing is announced. It must be idle, and left alone until this ends.
   */
  async tryOut(options: JobOptions, isWanted: (report: Report) => boolean, signal: AbortSignal): Promise<boolean> {
    const [own, cancel] = [this.#options, (): void => this.cancel()];
    await this.configure(options);
    signal.addEventListener("abort", cancel);
    if (!signal.aborted) this.#advanceAll();
    const report = await this.#lastReport().finally(() => signal.removeEventListener("abort", cancel));
    if (!signal.aborted && isWanted(report)) return true;
    await this.configure(own);
    if (signal.aborted) for (const run of this.#runs) await this.#forgetFaults(run);
    this.#advanceAll();
    await this.#lastReport();
    return false;
  }

  /** Stops one asset, or all. What was not examined is reported as not run. */
  cancel(asset?: number): void {
    for (const run of this.#chosen(asset)) if (run.busy > 0) run.cancel.abort();
  }

  /** Runs again what failed or was cancelled, for one asset or all. */
  async retry(asset?: number): Promise<Report> {
    for (const run of this.#chosen(asset)) {
      this.#track(run, async () => {
        await this.#forgetFaults(run);
        await this.#advance(run);
      });
    }
    return this.#whenFinished();
  }

  /** The report on what is known now. Rows that still wait for measurements are `not_run`. */
  report(): Promise<Report> {
    return this.call("report");
  }

  assetReport(asset: number): Promise<Report["assets"][number]> {
    return this.call("assetReport", asset);
  }

  timeline(asset: number): Promise<Timeline> {
    return this.call("timeline", asset);
  }

  plan(asset: number): Promise<Plan> {
    return this.call("plan", asset);
  }

  /** Cancels what is running, and frees the measurements. */
  async close(): Promise<void> {
    this.cancel();
    await this.#finished?.catch(() => undefined);
    if (!this.#judge.hasEnded) await this.#judge.call((api) => api.close(this.#id));
  }

  /** Calls a method of the core's job. */
  call<Name extends JobMethod>(name: Name, ...args: Parameters<CoreJob[Name]>): Promise<ReturnType<CoreJob[Name]>> {
    return this.#judge.call((api) => api.callJob(this.#id, name, args)) as Promise<ReturnType<CoreJob[Name]>>;
  }

  #take(given: readonly GivenFile[], isAsset: boolean[]): void {
    const files = given.filter((_, place) => isAsset[place]).map(({ file }) => file);
    files.forEach((file, asset) => {
      const cancel = new AbortController();
      const run = (this.#runs[asset] ??= { tracker: new ProgressTracker(asset), cancel, rank: nextRank++, busy: 0 });
      if (file === (this.#files[asset] ?? file)) return;
      run.cancel.abort();
      run.cancel = cancel;
    });
    this.#runs.length = files.length;
    [this.#given, this.#files] = [given, files];
  }

  /** Lets what failed or was cancelled be issued again. */
  #forgetFaults(run: AssetRun): Promise<void> {
    if (run.cancel.signal.aborted) run.cancel = new AbortController();
    return this.call("retry", run.tracker.asset);
  }

  #chosen(asset: number | undefined): AssetRun[] {
    return asset === undefined ? this.#runs : this.#runs.slice(asset, asset + 1);
  }

  #emit<Name extends keyof JobEvents>(name: Name, detail: JobEvents[Name]): void {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #announce(message: GateMessage): void {
    const json = JSON.stringify(message);
    if (json === this.#lastMessage || this.#runs.every((run) => run.cancel.signal.aborted)) return;
    this.#lastMessage = json;
    this.#emit("message", message);
    globalThis.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  }

  #track(run: AssetRun, work: () => Promise<void>): void {
    run.busy++;
    const tracked = work().finally(() => {
      this.#work.delete(tracked);
      if (--run.busy > 0) return;
      run.handover?.keep();
      run.tracker.reset();
      this.#emit("progress", run.tracker.ended(run.cancel.signal.aborted ? "cancelled" : "done"));
    });
    this.#work.add(tracked);
  }

  #whenFinished(): Promise<Report> {
    this.#finished ??= (async () => {
      try {
        return await this.#lastReport().catch(async (error: unknown) => {
          if (!this.#judge.hasEnded) throw error;
          await this.#revive();
          this.#advanceAll();
          return this.#lastReport();
        });
      } finally {
        this.#finished = undefined;
      }
    })().then((report) => {
      this.#emit("report", report);
      this.#announce(report.gate.message);
      return report;
    });
    return this.#finished;
  }

  async #lastReport(): Promise<Report> {
    for (;;) {
      while (this.#work.size > 0) await Promise.all(this.#work);
      const report = await this.report();
      if (this.#work.size === 0) return report;
    }
  }

  /** The measurements die with the judging worker. The job is opened in a new one, to be measured again. */
  async #revive(): Promise<void> {
    for (const run of this.#runs.filter(({ cancel }) => !cancel.signal.aborted)) {
      run.cancel.abort();
      run.cancel = new AbortController();
    }
    while (this.#work.size > 0) await Promise.allSettled(this.#work);
    const thread = judge();
    const { id } = await thread.call((api) => api.open(this.#given, settingsJson(this.#options)));
    [this.#judge, this.#id] = [thread, id];
  }

  /** A job that is running revives itself. */
  async #reviveIfIdle(): Promise<void> {
    if (this.#judge.hasEnded && !this.#finished) await this.#revive();
  }

  #advanceAll(): void {
    this.#runs.forEach((run) => this.#track(run, () => this.#advance(run)));
  }

  /** After a cancel the remaining tasks are still issued, and fail at once, so that each row says why it did not run. */
  async #advance(run: AssetRun, ended?: Task): Promise<void> {
    const tasks = await this.call("issueTasks", run.tracker.asset);
    for (const task of tasks) run.tracker.issue(task);
    if (ended) run.tracker.end(ended);
    if (ended || tasks.length > 0) this.#emit("progress", run.tracker.working());
    for (const task of tasks) this.#track(run, () => this.#perform(run, task));
  }

  /** Every file that a message holds is cloned for the worker, which a batch cannot afford for each of its tasks. */
  #filesFor({ asset, stage, params }: Task): Record<number, File | undefined> {
    const references = stage === "tracks" ? ((params as TracksParams).picture?.references ?? []) : [];
    const needed = [asset, ...references].filter((index) => index != null);
    const files = Object.fromEntries(needed.map((index) => [index, this.files[index]]));
    return stage === "copies" ? { ...files, ...Object.fromEntries(copies) } : files;
  }

  async #perform(run: AssetRun, task: Task): Promise<void> {
    const { asset, ticket } = task;
    const advance = (share: number, activity?: string): void => {
      run.tracker.advance(task, share, activity);
      this.#emit("progress", run.tracker.working());
    };
    const handIn = async (output: Uint8Array, isFinal: boolean): Promise<void> => {
      await this.call("handIn", asset, ticket, output, isFinal);
      this.#emit("measured", { asset });
    };
    try {
      const output = await poolFor(task).run({
        input: {
          task,
          files: this.#filesFor(task),
          secrets: this.#options.secrets ?? {},
          handedOn: run.handover?.kept,
          sha256: task.stage === "digest" ? takeDigest(this.files[asset]) : undefined,
          wantsPartials: this.#wantsPartials,
        },
        rank: run.rank,
        signal: run.cancel.signal,
        onStart: () => advance(0),
        onNews: (news) => {
          if ("partial" in news) handIn(news.partial, false).catch(() => undefined);
          else if ("share" in news) advance(news.share, news.activity);
          else if ("handOn" in news) {
            (run.handover ??= new Handover()).keep(news.handOn);
            news.reply.postMessage(undefined);
          } else if ("model" in news) {
            const noted = this.call("noteModelFile", asset, ticket, news.model, news.sha256);
            void noted.catch(() => undefined).then(() => news.reply.postMessage(undefined));
          } else {
            const sheets = renderHtml(news.html, news.sheets, this.files).catch(() => []);
            void sheets.then((drawn) => news.reply.postMessage(drawn));
          }
        },
      });
      await handIn(output, true);
    } catch (error) {
      await this.call("fail", asset, ticket, faultOf(error));
      this.#emit("measured", { asset });
    }
    // How a video is listened to depends on its captions, which may be read after all else.
    const media = task.stage === "captions" ? this.#runs[(await this.call("mediaOf", asset)) ?? -1] : undefined;
    if (media) this.#track(media, () => this.#advance(media));
    await this.#advance(run, task);
  }
}

function withPath(item: JobFile): GivenFile {
  return item instanceof File ? { file: item, path: item.webkitRelativePath || item.name } : item;
}

/** The files with more added, each in the place of any with its path. */
export function withFiles(given: readonly GivenFile[], more: Iterable<JobFile>): GivenFile[] {
  const all = [...given];
  for (const item of Array.from(more, withPath)) {
    const place = given.findIndex(({ path }, place) => path === item.path && all[place] === given[place]);
    all[place < 0 ? all.length : place] = item;
  }
  return all;
}

/** Sorts a folder's files into deliverables that can each be checked as a job. Nothing is measured. */
export function sortFiles(given: Iterable<JobFile>, options: JobOptions = {}): Promise<Parcel[]> {
  return judge().call((api) => api.sort(Array.from(given, withPath), settingsJson(options)));
}

/** From scripts/lib/identity.js. */
declare const VERA_BUILD: string;

function settingsJson(options: JobOptions): string {
  return JSON.stringify({ ...options, secrets: undefined, build: VERA_BUILD });
}
