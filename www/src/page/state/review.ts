import type { Plan, Report, Waiver } from "#core";
import { Job, type JobOptions } from "../../engine/job.ts";
import { isWorking, type Entry } from "./entry.ts";
import { Follower } from "./follow.ts";
import { history, reportOf } from "./history.ts";
import { library, type SavedPlan } from "./library.ts";
import { messageOf, notices } from "./notices.ts";
import { preferences, type Choices } from "./preferences.ts";
import { route } from "./route.ts";
import { Store } from "./store.ts";

const QUICK_ANSWER_MS = 360;

export interface GivenFile {
  file: File;
  path: string;
}

/** The time before a job exists, which is long when files are compared with an earlier check. */
export interface Opening {
  readonly signal: AbortSignal;
  progress(share: number, activity: string): void;
}

/** Adds to the options that a job starts with. */
export type OptionsHook = (
  files: readonly GivenFile[],
  options: JobOptions,
  opening: Opening,
) => Promise<Partial<JobOptions>>;

interface EarlierCheck {
  id: string;
  given: readonly GivenFile[];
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
  /** Set from the drop until there is a job. */
  opening: { share: number; activity: string } | undefined;
  /** Whether it was cancelled while it opened. */
  isAbandoned = false;
  /** The checks that this one only adds files to. They are the same attempt, and leave the history once it is whole. */
  superseded: readonly EarlierCheck[] = [];
  readonly #hooks: OptionsHook[] = [];
  #waivers: Waiver[] = [];
  #stopOpening = new AbortController();
  #follower: Follower | undefined;

  get isWorking(): boolean {
    return this.opening !== undefined || (this.job !== undefined && this.report === undefined);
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

  async start(given: readonly GivenFile[], superseded: readonly EarlierCheck[] = []): Promise<void> {
    const id = new Date().toISOString();
    this.#reset(id, given, superseded);
    const { signal } = this.#stopOpening;
    this.opening = { share: 0, activity: "Opening the files" };
    this.changed();
    route.go("report", id);
    try {
      await this.#open(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#reset(id, given, superseded);
      this.problem = messageOf(error);
      this.changed();
    }
  }

  /** Starts again with files that could not be opened. */
  restart(): Promise<void> {
    return this.start(this.given, this.superseded);
  }

  /** Checks the job again with more files. One with the path of an earlier file takes its place. */
  async add(more: readonly GivenFile[]): Promise<void> {
    const paths = new Set(more.map(({ path }) => path));
    const isKept = ({ path }: GivenFile): boolean => !paths.has(path);
    const earlier = this.job ? [...this.superseded, { id: this.id, given: this.given }] : this.superseded;
    await this.start(
      [...this.given.filter(isKept), ...more],
      earlier.filter(({ given }) => given.every(isKept)),
    );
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
    if (!this.opening) return this.job?.cancel(asset);
    this.#reset(this.id, this.given, this.superseded);
    this.isAbandoned = true;
    this.changed();
  }

  async retry(asset?: number): Promise<void> {
    this.report = undefined;
    this.changed();
    await notices.attempt("The check could not be run again", async () => this.job?.retry(asset));
  }

  /** Judges again with more options. It rejects, and changes nothing, if the core refuses them. */
  async amend(extras: Partial<JobOptions>): Promise<void> {
    const { job } = this;
    await job?.configure({ ...this.options, ...extras });
    if (this.job !== job) return;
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
    if (this.problem && this.given.length > 0 && route.view === "report") return this.restart();
    await notices.attempt("The files could not be judged that way", () => this.amend({}));
  }

  async #open(signal: AbortSignal): Promise<void> {
    const { given } = this;
    const progress = (share: number, activity: string): void => {
      if (signal.aborted) return;
      this.opening = { share, activity };
      this.changed();
    };
    await library.load();
    this.#waivers = await history.waivers();
    let extras: Partial<JobOptions> = {};
    for (const hook of this.#hooks) {
      extras = { ...extras, ...(await hook(given, { ...this.options, ...extras }, { signal, progress })) };
    }
    signal.throwIfAborted();
    this.extras = extras;
    const { options } = this;
    const job = await Job.open(given, options);
    const blank = await job.report();
    if (signal.aborted) return job.close();
    this.job = job;
    this.opening = undefined;
    this.#follower = new Follower(job, blank, this, () => this.changed());
    this.changed();
    // The controls are live while the job opens.
    if (JSON.stringify(this.options) !== JSON.stringify(options)) await job.configure(this.options);
    if (!signal.aborted) await job.run();
  }

  async #run(): Promise<void> {
    if (!this.job) return;
    // A quick answer replaces the report without the page showing a run in between.
    const { job, report } = this;
    const slow = setTimeout(() => {
      if (this.job !== job || this.report !== report) return;
      this.report = undefined;
      this.changed();
      this.#follower?.refreshSoon(this.entries.map(({ index }) => index));
    }, QUICK_ANSWER_MS);
    await job.run().finally(() => clearTimeout(slow));
  }

  #reset(id: string, given: readonly GivenFile[] = [], superseded: readonly EarlierCheck[] = []): void {
    this.#stopOpening.abort();
    this.#stopOpening = new AbortController();
    void this.job?.close();
    this.id = id;
    this.given = given;
    this.superseded = superseded;
    this.job = this.#follower = this.opening = this.report = this.problem = undefined;
    this.isAbandoned = false;
    this.entries = [];
    this.extras = {};
    this.nextPlans = new Map();
    this.changed();
  }
}

export const review = new Review();
