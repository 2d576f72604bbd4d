/** The jobs of this visit. Starting another, or looking at another, stops no check that was asked for. */
import type { GivenFile } from "../../engine/job.ts";
import { database } from "./database.ts";
import { history } from "./history.ts";
import { OpenJob } from "./open-job.ts";
import { Store } from "./store.ts";

/** Measurements take memory, so older jobs that have ended are left to the history. */
const KEPT_OPEN = 8;

class OpenJobs extends Store {
  /** Oldest first. */
  #jobs: OpenJob[] = [];

  constructor() {
    super();
    database.subscribe(() => {
      for (const job of this.#jobs) void history.isDeleted(job.id).then((isGone) => isGone && this.#close(job));
    });
  }

  get running(): OpenJob[] {
    return this.#jobs.filter((job) => job.isWorking);
  }

  open(given: readonly GivenFile[]): OpenJob {
    const idle = this.#jobs.filter((job) => !job.isWorking);
    idle.slice(0, 1 - KEPT_OPEN).forEach((job) => this.#close(job));
    for (const other of this.#jobs) void other.unaskedDeep.giveWay();
    const job = new OpenJob(given);
    this.#jobs.push(job);
    job.subscribe(() => this.changed());
    return job;
  }

  /** The job that has the result of this id. */
  holding(id: string): OpenJob | undefined {
    return this.#jobs.find((job) => job.latestId === id || job.results?.finished.some((result) => result.id === id));
  }

  #close(job: OpenJob): void {
    if (!this.#jobs.includes(job)) return;
    job.close();
    this.#jobs = this.#jobs.filter((other) => other !== job);
    this.changed();
  }
}

export const openJobs = new OpenJobs();
