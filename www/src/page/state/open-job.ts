/**
 * A job whose files are at hand, so that it can be judged again. It owns its rules, and only its own methods change
 * them. Each change is one turn, taken after the turns before it, and ends in a new result.
 */
import type { GateSettings, Report } from "#core";
import { sightingsOf } from "../../engine/gate/index.ts";
import { Job, withFiles, type GivenFile, type JobOptions } from "../../engine/job.ts";
import { callCore } from "../../engine/judge.ts";
import { EarlierChecks, RECENT, type Link } from "./attempts.ts";
import { gatePreferences } from "./gate-preferences.ts";
import { history, type Result } from "./history.ts";
import { library } from "./library.ts";
import { nextJob } from "./next-job.ts";
import { messageOf } from "./notices.ts";
import { preferences } from "./preferences.ts";
import { record } from "./record.ts";
import { Results, newResultId } from "./results.ts";
import type { JobRules } from "./schema.ts";
import { Store } from "./store.ts";
import { UnaskedDeep } from "./unasked-deep.ts";

const QUICK_ANSWER_MS = 360;

export interface Change {
  /** What the new result is listed under. */
  cause: string;
  rules?: Partial<JobRules>;
  gate?: (present: GateSettings) => GateSettings;
  files?: readonly GivenFile[];
  /** The paths of files to take out. Nothing may be running. */
  without?: readonly string[];
  /** Whether the files follow the last result's, whatever they are called. */
  isNewVersion?: boolean;
  /** Runs what is left to run. */
  run?: (engine: Job) => Promise<Report>;
}

/** The interrupted result that a job carries on from, with how many deliverables that finished, and held back. */
export interface Sequel {
  of: string;
  finished: number;
  held: number;
}

interface Run {
  finishing: Promise<void>;
}

export class OpenJob extends Store {
  /** The id of its first result. */
  readonly id = newResultId();
  given: readonly GivenFile[];
  /** Set, with `results`, once the files are open. */
  engine: Job | undefined;
  results: Results | undefined;
  gate: GateSettings = gatePreferences.options.gate;
  /** Which of its rules it took from an earlier check of the same work. */
  kept: Partial<JobRules> = {};
  sequel: Sequel | undefined;
  opening: { share: number; activity: string } | undefined;
  /** Why the files could not be checked, such as a mistake in their plan. */
  problem: string | undefined;
  /** Whether it was cancelled while it opened. */
  isAbandoned = false;
  readonly unaskedDeep = new UnaskedDeep(() => this.changed());
  #rules: JobRules | undefined;
  /** Changes that wait for their turn. */
  readonly #waiting = new Set<Change>();
  #turns: Promise<unknown> = Promise.resolve();
  #stop = new AbortController();
  #isClosed = false;

  constructor(given: readonly GivenFile[]) {
    super();
    this.given = given;
  }

  /** Its rules, with what has been chosen and is not applied yet. */
  get rules(): JobRules {
    return [...this.#waiting].reduce((all, { rules }) => ({ ...all, ...rules }), this.#rules ?? nextJob.rules);
  }

  get isWorking(): boolean {
    return this.opening !== undefined || this.results?.isDraftShown === true;
  }

  /** The id of the result that is running, or else of the last. */
  get latestId(): string {
    const { draft, isDraftShown, finished } = this.results ?? {};
    return (isDraftShown ? draft : finished?.at(-1))?.id ?? this.id;
  }

  /** Applies the change, and starts the run. It rejects, and changes nothing, if the core refuses the change. */
  async change(change: Change): Promise<Run> {
    this.#waiting.add(change);
    if (!this.engine) this.#showOpening();
    try {
      return await this.#inTurn(() => (this.engine ? this.#apply(this.engine, change) : this.#open(change)));
    } finally {
      this.#waiting.delete(change);
      this.changed();
    }
  }

  /** Judges the job, at first or again, and waits for the result. */
  async judge(change: Change = { cause: "" }): Promise<void> {
    try {
      await (
        await this.change(change)
      ).finishing;
    } catch (error) {
      if (!this.#isClosed) throw error;
    }
  }

  retry(asset?: number): Promise<void> {
    return this.judge({ cause: "Run again", run: (engine) => engine.retry(asset) });
  }

  cancel(asset?: number): void {
    this.engine?.cancel(asset);
    if (this.engine || !this.opening) return;
    this.#stop.abort();
    [this.opening, this.isAbandoned] = [undefined, true];
    this.changed();
  }

  close(): void {
    this.#isClosed = true;
    this.results?.release?.();
    this.#stop.abort();
    void this.unaskedDeep.decline().then(() => this.engine?.close());
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turns.then(work);
    this.#turns = done.catch(() => undefined);
    return done;
  }

  #showOpening(): void {
    if (this.#stop.signal.aborted) this.#stop = new AbortController();
    [this.opening, this.problem, this.isAbandoned] = [{ share: 0, activity: "Opening the files" }, undefined, false];
    this.changed();
  }

  async #open({ rules: chosen, files = [] }: Change): Promise<Run> {
    const { signal } = this.#stop;
    let engine: Job | undefined;
    this.given = withFiles(this.given, files);
    // An opening that failed may have ended since this one was asked for.
    if (!signal.aborted) this.#showOpening();
    try {
      await library.load();
      const rules = (this.#rules = { ...(this.#rules ?? nextJob.take()), ...chosen });
      engine = await Job.open(this.given, await this.#options(this.id, rules, this.gate));
      const recent = await history.latest(RECENT);
      const earlier = await this.#compare(engine, recent, signal);
      const kept = await earlier.keptRules(rules);
      // A profile of an early release's result may be gone. The core then says what could not be checked again.
      const isUsable = await engine.configure(await this.#options(this.id, { ...rules, ...kept }, this.gate)).then(
        () => true,
        () => false,
      );
      const gate = {
        ...this.gate,
        ...(await earlier.link()),
        history: sightingsOf(recent.map(({ report }) => report)),
      };
      this.kept = isUsable ? kept : {};
      await engine.configure(await this.#options(this.id, { ...rules, ...this.kept }, gate));
      signal.throwIfAborted();
      [this.engine, this.#rules, this.gate] = [engine, { ...rules, ...this.kept }, gate];
      this.results = new Results(engine, () => this.changed());
      return await this.#begin(engine, this.id, { cause: "" }, true);
    } catch (error) {
      void engine?.close();
      this.engine = this.results = undefined;
      if (!signal.aborted) this.problem = messageOf(error);
      return { finishing: Promise.resolve() };
    } finally {
      if (!signal.aborted) this.opening = undefined;
    }
  }

  async #compare(engine: Job, recent: Result[], signal: AbortSignal): Promise<EarlierChecks> {
    const earlier = new EarlierChecks(engine, recent);
    const progress = (share: number, activity: string): void => {
      if (this.opening && !signal.aborted) this.opening = { share, activity };
      this.changed();
    };
    await earlier.compare({ signal, progress });
    return earlier;
  }

  async #apply(engine: Job, change: Change): Promise<Run> {
    await (change.rules?.deep === false ? this.unaskedDeep.decline() : this.unaskedDeep.giveWay());
    const id = this.results?.draft?.id ?? newResultId();
    const rules = { ...(this.#rules as JobRules), ...change.rules };
    const gate = { ...this.gate, ...change.gate?.(this.gate) };
    if (change.files) {
      const { files, without = [] } = change;
      const given = withFiles(
        this.given.filter(({ path }) => !without.includes(path)),
        files,
      );
      const isReplacing = change.isNewVersion || files.some(({ path }) => this.given.some((old) => old.path === path));
      const fresh = files.filter(({ file }) => !this.given.some((old) => old.file === file));
      // A plan that is handed in now is meant to be used.
      if (
        await callCore(
          "holdsPlan",
          fresh.map(({ file }) => file.name),
        )
      )
        rules.plan = undefined;
      await engine.add(files, await this.#options(id, rules, gate), without);
      this.given = given;
      if (isReplacing) Object.assign(gate, await this.#linkAnew(engine, change));
    }
    await engine.configure(await this.#options(id, rules, gate));
    [this.#rules, this.gate] = [rules, gate];
    return this.#begin(engine, id, change, Boolean(change.files ?? change.run));
  }

  /** A file that takes another's place may make this the next attempt. */
  async #linkAnew(engine: Job, { isNewVersion }: Change): Promise<Partial<Link>> {
    const last = this.results?.finished.at(-1);
    if (!last) return {};
    const earlier = await this.#compare(engine, await history.latest(RECENT), this.#stop.signal);
    const link = await earlier.link();
    return isNewVersion && !(await earlier.isRepeat())
      ? { ...link, previous: record.decided(last.id, last.report) }
      : link;
  }

  /** Starts the run. The turn ends here, so that the job can be changed while it runs. */
  async #begin(engine: Job, id: string, change: Change, isSlow: boolean): Promise<Run> {
    const results = this.results as Results;
    const causes = id === this.id ? [] : [...new Set([...(results.draft?.causes ?? []), change.cause])];
    const follows = this.gate.previous?.checked_at ?? undefined;
    const draft = (results.draft = { id, origin: this.id, causes, rules: this.#rules, follows });
    /** A later change takes the draft over, and finishes it. */
    const ifStillMine = (work: () => Promise<void>): Promise<void> =>
      this.#inTurn(async () => {
        if (results.draft === draft && !this.#isClosed) await work();
        this.changed();
      });
    if (isSlow || results.isDraftShown) await results.showDraft(draft);
    else setTimeout(() => void ifStillMine(() => results.showDraft(draft)), QUICK_ANSWER_MS);
    const running = change.run?.(engine) ?? engine.run();
    const finish = async (report: Report): Promise<void> => {
      await results.finish(draft, report);
      // The first answer stands if this fails.
      this.#deepen(engine, report).catch(() => undefined);
    };
    return { finishing: running.then((report) => ifStillMine(() => finish(report))) };
  }

  /** A check that was cut short is left as it is, and nothing goes to a vision judge unasked. */
  async #deepen(engine: Job, first: Report): Promise<void> {
    const { startsDeep = true } = preferences.choices;
    if (!startsDeep || first.deep || this.gate.judge || this.results?.retryable.length) return;
    if (await this.unaskedDeep.run(engine, first))
      await this.judge({ cause: "Deep check, started by itself", rules: { deep: true } });
  }

  async #options(id: string, rules: JobRules, gate: GateSettings): Promise<JobOptions> {
    await record.load();
    const finished = this.results?.finished ?? [];
    const deeper = rules.deep ? undefined : finished.findLast(({ report }) => report.deep)?.report;
    return {
      ...rules,
      plan: rules.plan?.plan,
      waivers: record.waiversInForce,
      gate: { ...gate, deeper, decisions: [...(gate.decisions ?? []), ...record.decisionsOn(finished)] },
      secrets: gatePreferences.options.secrets,
      checked_at: id,
    };
  }
}
