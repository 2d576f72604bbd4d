/** Typed calls into the core, which runs in the judge's worker. */
import type * as core from "#core";
import type { JudgeApi } from "./judge.worker.ts";
import { Thread } from "./thread.ts";

type Core = typeof core;
type FunctionNames<T> = { [Name in keyof T]: T[Name] extends (...args: never[]) => unknown ? Name : never }[keyof T];
export type JobMethod = Extract<FunctionNames<core.CoreJob>, string>;

let thread: Thread<JudgeApi> | undefined;

export function startJudge(): Thread<JudgeApi> {
  return new Thread(new Worker(new URL("./judge.worker.ts", import.meta.url), { type: "module" }));
}

/** The one that the jobs share. */
export function judge(): Thread<JudgeApi> {
  if (!thread || thread.hasEnded) thread = startJudge();
  return thread;
}

export function callCore<Name extends FunctionNames<Core>>(
  name: Name,
  ...args: Parameters<Core[Name]>
): Promise<ReturnType<Core[Name]>> {
  return judge().call((api) => api.callCore(name, args)) as Promise<ReturnType<Core[Name]>>;
}
