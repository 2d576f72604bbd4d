import type { Report } from "#core";
import type { AssetProgress, Job } from "../../engine/job.ts";
import { isDeepening, isWorking, type Entry } from "./entry.ts";
import { history } from "./history.ts";

const REFRESH_MS = 120;
/** A longer table takes longer to lay out, so it is drawn less often. */
const [REDRAW_MS, REDRAW_MS_A_FILE] = [80, 1];

interface Shown {
  readonly id: string;
  readonly job: Job | undefined;
  readonly superseded: readonly { id: string }[];
  entries: readonly Entry[];
  report: Report | undefined;
  companionsOf(index: number): Entry[];
  isPending(entry: Entry): boolean;
}

/** Copies a job's news to the screen and to the history, for as long as it is the job that is shown. */
export class Follower {
  readonly #job: Job;
  readonly #shown: Shown;
  readonly #redraw: () => void;
  readonly #stale = new Set<number>();
  #isRefreshing = false;
  #isRedrawDue = false;

  constructor(job: Job, blank: Report, shown: Shown, redraw: () => void) {
    this.#job = job;
    this.#shown = shown;
    this.#redraw = redraw;
    shown.entries = blank.assets.map((report, index) => ({
      index,
      file: job.files[index],
      report,
      progress: { asset: index, state: "queued", phase: "open", share: 0 },
    }));
    void history.saveJob(shown.id, blank, false);
    job.on("progress", (progress) => {
      if (!this.#isShown) return;
      // An asset counts as ended only once its last report is in.
      if (progress.state === "done" || progress.state === "cancelled") void this.#refresh(progress.asset, progress);
      else this.#update(progress.asset, { progress });
    });
    job.on("measured", ({ asset }) => {
      if (this.#isShown) this.refreshSoon([asset, ...shown.companionsOf(asset).map(({ index }) => index)]);
    });
    job.on("report", (report) => {
      if (this.#isShown) this.#finish(report);
    });
  }

  get #isShown(): boolean {
    return this.#shown.job === this.#job;
  }

  refreshSoon(assets: number[]): void {
    assets.forEach((asset) => this.#stale.add(asset));
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    setTimeout(async () => {
      // A set's iterator also visits what is added while this waits.
      for (const asset of this.#stale) if (this.#isShown) await this.#refresh(asset);
      this.#isRefreshing = false;
    }, REFRESH_MS);
  }

  #finish(report: Report): void {
    const shown = this.#shown;
    const isWhole = shown.entries.every(({ progress }) => progress.state !== "cancelled");
    const superseded = isWhole ? shown.superseded.map(({ id }) => id) : [];
    shown.report = report;
    shown.entries = shown.entries.map((entry) => ({ ...entry, report: report.assets[entry.index] ?? entry.report }));
    void history.saveJob(shown.id, report, true, superseded);
    this.#redraw();
  }

  #update(index: number, news: Partial<Entry>): void {
    const { entries } = this.#shown;
    const entry = entries[index];
    if (entry) this.#shown.entries = entries.with(index, { ...entry, ...news });
    // A batch reports far more often than a person can read.
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    setTimeout(
      () => {
        this.#isRedrawDue = false;
        this.#redraw();
      },
      REDRAW_MS + entries.length * REDRAW_MS_A_FILE,
    );
  }

  async #refresh(index: number, ending?: AssetProgress): Promise<void> {
    const shown = this.#shown;
    this.#stale.delete(index);
    const before = shown.entries[index]?.progress;
    const report = await this.#job.assetReport(index).catch(() => undefined);
    if (!report || !this.#isShown) return;
    const hasResumed = shown.entries[index]?.progress !== before;
    this.#update(index, ending && !hasResumed ? { report, progress: ending } : { report });
    const entry = shown.entries[index];
    if (entry && !shown.report && (!isWorking(entry) || isDeepening(entry))) {
      void history.saveAsset(shown.id, index, report, entry.progress.state === "done" && !shown.isPending(entry));
    }
  }
}
