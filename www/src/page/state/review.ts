import type { AssetReport, Plan, Report, Waiver } from "#core";
import { Job, type AssetProgress, type JobOptions } from "../../engine/job.ts";
import { history, reportOf } from "./history.ts";
import { library, type SavedPlan } from "./library.ts";
import { messageOf, notices } from "./notices.ts";
import { preferences, type Choices } from "./preferences.ts";
import { route } from "./route.ts";
import { Store } from "./store.ts";

const REFRESH_MS = 120;
/** A longer table takes longer to lay out, so it is drawn less often. */
const [REDRAW_MS, REDRAW_MS_A_FILE] = [80, 1];

export interface GivenFile {
  file: File;
  path: string;
}

/** One asset of the job. It is replaced, never changed, so a view can tell what is new. */
export interface Entry {
  readonly index: number;
  /** Absent in a report from the history. */
  readonly file?: File;
  readonly report: AssetReport;
  readonly progress: AssetProgress;
}

/** Adds to the options that a job starts with. */
export type OptionsHook = (files: readonly GivenFile[], options: JobOptions) => Promise<Partial<JobOptions>>;

export function isWorking({ progress }: Entry): boolean {
  return progress.state === "queued" || progress.state === "running";
}

/** Whether the checks that need no model are done, and deeper ones are under way. */
export function isDeepening(entry: Entry): boolean {
  return isWorking(entry) && ["deep", "review"].includes(entry.progress.phase);
}

/** The job on screen: one that is running or has run in this visit, or one from the history. */
class Review extends Store {
  /** When the check was started, in ISO 8601. Empty when there is none. */
  id = "";
  /** Absent for a report from the history, which can be read but not judged again. */
  job: Job | undefined;
  given: readonly GivenFile[] = [];
  entries: readonly Entry[] = [];
  /** Set whenever nothing is left to run. */
  report: Report | undefined;
  /** Why the files could not be checked, such as a mistake in their plan. */
  problem: string | undefined;
  /** A plan for every file, in place of any among them. */
  plan: SavedPlan | undefined;
  /** By asset: its plan with the spans that were declared here, for its next render. */
  nextPlans = new Map<number, Plan>();
  /** What the hooks and `amend` have added to this job's options. */
  extras: Partial<JobOptions> = {};
  readonly #hooks: OptionsHook[] = [];
  readonly #stale = new Set<number>();
  #waivers: Waiver[] = [];
  #isRefreshing = false;
  #isRedrawDue = false;

  get isWorking(): boolean {
    return this.job !== undefined && this.report === undefined;
  }

  get options(): JobOptions {
    const { profile, deep, models } = preferences.choices;
    return {
      profile: profile && library.profile(profile)?.name,
      profiles: library.ownProfiles,
      plan: this.plan?.plan,
      deep,
      models,
      waivers: this.#waivers,
      checked_at: this.id,
      ...this.extras,
    };
  }

  /** The entries that accompany this one, such as a video's captions and thumbnails. */
  companionsOf(index: number): Entry[] {
    return this.entries.filter(({ report }) => report.belongs_to === index);
  }

  /** Whether more is to come for this entry, which for captions includes what their video still has to tell. */
  isPending(entry: Entry): boolean {
    const owner = entry.report.kind === "captions" ? this.entries[entry.report.belongs_to ?? -1] : undefined;
    return this.isWorking && (isWorking(entry) || (owner !== undefined && isWorking(owner)));
  }

  declareForNextRender(asset: number, plan: Plan): void {
    this.nextPlans.set(asset, plan);
    this.changed();
  }

  beforeStart(hook: OptionsHook): void {
    this.#hooks.push(hook);
  }

  async start(given: readonly GivenFile[]): Promise<void> {
    const id = new Date().toISOString();
    this.#reset(id);
    this.given = given;
    route.go("report", id);
    try {
      await library.load();
      this.#waivers = await history.waivers();
      let extras: Partial<JobOptions> = {};
      for (const hook of this.#hooks) extras = { ...extras, ...(await hook(given, { ...this.options, ...extras })) };
      const job = await Job.open(given, { ...this.options, ...extras });
      const blank = await job.report();
      if (this.id !== id) return await job.close();
      this.extras = extras;
      this.#follow(job, blank);
      await job.run();
    } catch (error) {
      if (this.id !== id) return;
      this.#reset(id);
      this.given = given;
      this.problem = messageOf(error);
      this.changed();
    }
  }

  /** Checks the job again with more files. One with the path of an earlier file takes its place. */
  async add(more: readonly GivenFile[]): Promise<void> {
    const paths = new Set(more.map(({ path }) => path));
    const kept = this.given.filter(({ path }) => !paths.has(path));
    // With nothing replaced it is still the same attempt, so the history must not count it twice.
    if (this.job && kept.length === this.given.length) await history.forget(this.id);
    await this.start([...kept, ...more]);
  }

  /** Shows a report from the history. */
  async recall(id: string): Promise<void> {
    this.#reset(id);
    const stored = await history.load(id);
    if (this.id !== id) return;
    if (!stored) this.problem = "This report is not in this browser's history.";
    this.entries = (stored?.assets ?? []).map(({ index, report, finished }) => ({
      index,
      report,
      progress: { asset: index, state: finished ? "done" : "cancelled", phase: "open", share: 1 },
    }));
    this.report = stored && reportOf(stored);
    this.changed();
  }

  cancel(asset?: number): void {
    this.job?.cancel(asset);
  }

  async retry(asset?: number): Promise<void> {
    this.report = undefined;
    this.changed();
    await notices.attempt("The check could not be run again", async () => this.job?.retry(asset));
  }

  /** Judges again with more options. It rejects, and changes nothing, if the core refuses them. */
  async amend(extras: Partial<JobOptions>): Promise<void> {
    await this.job?.configure({ ...this.options, ...extras });
    this.extras = { ...this.extras, ...extras };
    await this.#run();
  }

  async choose(choices: Choices): Promise<void> {
    preferences.choose(choices);
    await this.judgeAgain();
  }

  /** A plan that the job refuses is not left looking as if it had been judged by. */
  async usePlan(plan: SavedPlan | undefined): Promise<void> {
    await notices.attempt("The plan cannot be used", async () => {
      await this.job?.configure({ ...this.options, plan: plan?.plan });
      this.plan = plan;
      delete this.extras.plan;
      this.nextPlans.clear();
      await this.judgeAgain();
    });
    this.changed();
  }

  async waive(waiver: Waiver): Promise<void> {
    this.#waivers = [...this.#waivers, waiver];
    await Promise.all([history.saveWaiver(waiver), this.judgeAgain()]);
  }

  async withdraw(waiver: Omit<Waiver, "excuse">): Promise<void> {
    const keys = ["sha256", "check", "message"] as const;
    this.#waivers = this.#waivers.filter((other) => keys.some((key) => other[key] !== waiver[key]));
    await Promise.all([history.deleteWaiver(waiver), this.judgeAgain()]);
  }

  /** Judges by the present choices, from what has been measured. */
  async judgeAgain(): Promise<void> {
    this.changed();
    if (this.problem && this.given.length > 0 && route.view === "report") return this.start(this.given);
    await notices.attempt("The files could not be judged that way", () => this.amend({}));
  }

  async #run(): Promise<void> {
    if (!this.job) return;
    // A quick answer replaces the report without the page showing a run in between.
    const { job, report } = this;
    const slow = setTimeout(() => {
      if (this.job !== job || this.report !== report) return;
      this.report = undefined;
      this.changed();
      this.#refreshSoon(this.entries.map(({ index }) => index));
    }, REFRESH_MS * 3);
    await job.run().finally(() => clearTimeout(slow));
  }

  #reset(id: string): void {
    void this.job?.close();
    this.id = id;
    this.job = this.report = this.problem = undefined;
    this.given = this.entries = [];
    this.extras = {};
    this.nextPlans = new Map();
    this.#stale.clear();
    this.changed();
  }

  #follow(job: Job, blank: Report): void {
    const { id } = this;
    this.job = job;
    this.entries = blank.assets.map((report, index) => ({
      index,
      file: job.files[index],
      report,
      progress: { asset: index, state: "queued", phase: "open", share: 0 },
    }));
    void history.saveJob(id, blank, false);
    job.on("progress", (progress) => {
      if (this.job !== job) return;
      // An asset counts as ended only once its last report is in.
      if (progress.state === "done" || progress.state === "cancelled")
        void this.#refresh(job, progress.asset, progress);
      else this.#update(progress.asset, { progress });
    });
    job.on("measured", ({ asset }) => {
      if (this.job === job) this.#refreshSoon([asset, ...this.companionsOf(asset).map(({ index }) => index)]);
    });
    job.on("report", (report) => {
      if (this.job !== job) return;
      this.report = report;
      this.entries = this.entries.map((entry) => ({ ...entry, report: report.assets[entry.index] ?? entry.report }));
      void history.saveJob(id, report, true);
      this.changed();
    });
    this.changed();
  }

  #update(index: number, news: Partial<Entry>): void {
    const entry = this.entries[index];
    if (entry) this.entries = this.entries.with(index, { ...entry, ...news });
    // A batch reports far more often than a person can read.
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    setTimeout(
      () => {
        this.#isRedrawDue = false;
        this.changed();
      },
      REDRAW_MS + this.entries.length * REDRAW_MS_A_FILE,
    );
  }

  #refreshSoon(assets: number[]): void {
    assets.forEach((asset) => this.#stale.add(asset));
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    setTimeout(async () => {
      // A set's iterator also visits what is added while this waits.
      for (const asset of this.#stale) if (this.job) await this.#refresh(this.job, asset);
      this.#isRefreshing = false;
    }, REFRESH_MS);
  }

  async #refresh(job: Job, index: number, ending?: AssetProgress): Promise<void> {
    this.#stale.delete(index);
    const before = this.entries[index]?.progress;
    const report = await job.assetReport(index).catch(() => undefined);
    if (!report || this.job !== job) return;
    const hasResumed = this.entries[index]?.progress !== before;
    this.#update(index, ending && !hasResumed ? { report, progress: ending } : { report });
    const entry = this.entries[index];
    if (entry && !this.report && (!isWorking(entry) || isDeepening(entry))) {
      void history.saveAsset(this.id, index, report, entry.progress.state === "done" && !this.isPending(entry));
    }
  }
}

export const review = new Review();
