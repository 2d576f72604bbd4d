/** The stored format. Later releases must open it: add to it in `upgrade`, under a higher version. */
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { AssetReport, Plan, Profile, Report, Waiver } from "#core";
import { notices } from "./notices.ts";

export const DATABASE_VERSION = 1;

export interface StoredJob {
  /** When the check was started, in ISO 8601. */
  id: string;
  /** The assets' names, in the report's order. */
  names: string[];
  /** False while it runs, and for good if the page was closed before it ended. */
  finished: boolean;
  /** The report without its assets. */
  head: Omit<Report, "assets">;
}

export interface StoredAsset {
  job: string;
  index: number;
  finished: boolean;
  report: AssetReport;
}

interface Schema extends DBSchema {
  jobs: { key: string; value: StoredJob };
  assets: { key: [string, number]; value: StoredAsset; indexes: { sha256: string } };
  waivers: { key: [string, string, string]; value: Waiver };
  profiles: { key: string; value: Profile };
  plans: { key: string; value: { name: string; plan: Plan } };
}

export type Database = IDBPDatabase<Schema>;

let opened: Promise<Database> | undefined;

function open(): Promise<Database> {
  return new Promise((resolve, reject) => {
    openDB<Schema>("vera", DATABASE_VERSION, {
      upgrade(database) {
        database.createObjectStore("jobs", { keyPath: "id" });
        database.createObjectStore("assets", { keyPath: ["job", "index"] }).createIndex("sha256", "report.sha256");
        database.createObjectStore("waivers", { keyPath: ["sha256", "check", "message"] });
        database.createObjectStore("profiles", { keyPath: "name" });
        database.createObjectStore("plans", { keyPath: "name" });
      },
      blocked: () => reject(new Error("another tab holds the store")),
      // A later release, in another tab, waits to upgrade.
      blocking: () => void opened?.then((database) => database.close()),
    }).then(resolve, reject);
  });
}

/** Gives `undefined`, and tells the user, when the store is full or blocked. What is on screen never depends on it. */
export async function withDatabase<T>(use: (database: Database) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await (opened ??= open()));
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const cause = isFull ? "This browser's storage is full" : "This browser does not let Vera use its storage";
    notices.show(`${cause}, so nothing new is saved. Checks still work: export a report to keep it.`);
    return undefined;
  }
}
