import type { AssetReport, Report, Waiver } from "#core";
import { DATABASE_VERSION, withDatabase, type Database, type StoredAsset, type StoredJob } from "./database.ts";
import { Store } from "./store.ts";

export type { StoredAsset, StoredJob } from "./database.ts";

/** Every key of a store whose keys are arrays, that starts with `first`. */
function startingWith(first: string): IDBKeyRange {
  return IDBKeyRange.bound([first], [first, []]);
}

function assetsOf(database: Database, id: string): Promise<StoredAsset[]> {
  return database.getAll("assets", startingWith(id));
}

export interface StoredReport {
  job: StoredJob;
  assets: StoredAsset[];
}

/** An interrupted job keeps the head that it began with, which says "incomplete". A failure found since outranks that. */
export function reportOf({ job, assets }: StoredReport): Report {
  const report = { ...job.head, assets: assets.map((asset) => asset.report) };
  const hasFailed = !job.finished && report.assets.some(({ verdict }) => verdict === "fail");
  return hasFailed ? { ...report, verdict: "fail", gate: { ...report.gate, status: "FAILED" } } : report;
}

/** Earlier checks, kept in this browser. Reports and waivers are stored; the files never are. */
class History extends Store {
  /** Newest first. */
  async jobs(): Promise<StoredJob[]> {
    return (await withDatabase((database) => database.getAll("jobs")))?.reverse() ?? [];
  }

  async load(id: string): Promise<StoredReport | undefined> {
    return withDatabase(async (database) => {
      const job = await database.get("jobs", id);
      return job && { job, assets: await assetsOf(database, id) };
    });
  }

  /** The report of a job that ran to its end. */
  async report(id: string): Promise<Report | undefined> {
    const stored = await this.load(id);
    return stored?.job.finished ? reportOf(stored) : undefined;
  }

  /** The reports of the latest jobs that ran to their end, newest first. */
  async reports(limit = Infinity): Promise<Report[]> {
    const jobs = (await this.jobs()).filter((job) => job.finished).slice(0, limit);
    return (await Promise.all(jobs.map(({ id }) => this.report(id)))).filter((report) => report !== undefined);
  }

  /** Every check of the file with this digest, oldest first. */
  async ofFile(sha256: string): Promise<StoredAsset[]> {
    return (await withDatabase((database) => database.getAllFromIndex("assets", "sha256", sha256))) ?? [];
  }

  /** The `superseded` jobs are deleted, but not their waivers, and only if this one is saved. */
  async saveJob(id: string, { assets, ...head }: Report, finished: boolean, superseded: string[] = []): Promise<void> {
    await withDatabase(async (database) => {
      const transaction = database.transaction(["jobs", "assets"], "readwrite");
      const write = async (): Promise<unknown> =>
        Promise.all([
          transaction.objectStore("jobs").put({ id, names: assets.map(({ name }) => name), finished, head }),
          ...assets.map((report, index) => transaction.objectStore("assets").put({ job: id, index, finished, report })),
          ...superseded.flatMap((old) => [
            transaction.objectStore("jobs").delete(old),
            transaction.objectStore("assets").delete(startingWith(old)),
          ]),
        ]);
      await Promise.all([transaction.done, write()]);
    });
    this.changed();
  }

  /** Keeps one result of a job that is still running. */
  async saveAsset(job: string, index: number, report: AssetReport, finished: boolean): Promise<void> {
    await withDatabase((database) => database.put("assets", { job, index, finished, report }));
  }

  async waivers(): Promise<Waiver[]> {
    return (await withDatabase((database) => database.getAll("waivers"))) ?? [];
  }

  async saveWaiver(waiver: Waiver): Promise<void> {
    await withDatabase((database) => database.put("waivers", waiver));
  }

  async deleteWaiver({ sha256, check, message }: Omit<Waiver, "excuse">): Promise<void> {
    await withDatabase((database) => database.delete("waivers", [sha256, check, message]));
  }

  /** Also deletes the waivers of files that no other job holds. */
  async delete(id: string): Promise<void> {
    await withDatabase(async (database) => {
      const digests = (await assetsOf(database, id)).map(({ report }) => report.sha256);
      await Promise.all([database.delete("jobs", id), database.delete("assets", startingWith(id))]);
      for (const sha256 of digests.filter((digest) => digest !== null)) {
        const isKept = (await database.countFromIndex("assets", "sha256", sha256)) > 0;
        if (!isKept) await database.delete("waivers", startingWith(sha256));
      }
    });
    this.changed();
  }

  async clear(): Promise<void> {
    const stores = ["jobs", "assets", "waivers"] as const;
    await withDatabase((database) => Promise.all(stores.map((store) => database.clear(store))));
    this.changed();
  }

  /** Everything that is stored of earlier checks. */
  async contents(): Promise<object | undefined> {
    return withDatabase(async (database) => ({
      schema: `vera.history/${DATABASE_VERSION}`,
      jobs: await database.getAll("jobs"),
      assets: await database.getAll("assets"),
      waivers: await database.getAll("waivers"),
    }));
  }
}

export const history = new History();
