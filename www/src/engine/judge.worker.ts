/** Holds the jobs' measurements and judges them, off the page's thread. */
import { expose } from "comlink";
import * as core from "#core";
import { startCore } from "./core.ts";
import { UsageError } from "./fault.ts";

const jobs = new Map<number, core.CoreJob>();
let lastId = 0;

/** Returns the job's id, and which of the files are assets. */
async function open(
  files: { file: File; path: string }[],
  settings: string,
): Promise<{ id: number; isAsset: boolean[] }> {
  const builder = new core.JobBuilder();
  const isAsset: boolean[] = [];
  for (const { file, path } of files) {
    // A file that cannot be read is still an asset: its stages say what is wrong with it.
    const head = await file
      .slice(0, core.JobBuilder.headBytes(file.name))
      .arrayBuffer()
      .catch(() => new ArrayBuffer(0));
    isAsset.push(builder.add(path, file.size, new Uint8Array(head)));
  }
  jobs.set(++lastId, builder.build(settings));
  return { id: lastId, isAsset };
}

function close(id: number): void {
  jobs.get(id)?.free();
  jobs.delete(id);
}

function callJob(id: number, method: keyof core.CoreJob, args: unknown[]): unknown {
  const job = jobs.get(id);
  if (!job) throw new UsageError("this job has been closed");
  return Reflect.apply(job[method], job, args);
}

function callCore(name: keyof typeof core, args: unknown[]): unknown {
  return Reflect.apply(core[name] as () => unknown, undefined, args);
}

const api = { startCore, open, close, callJob, callCore };
export type JudgeApi = typeof api;
expose(api);
