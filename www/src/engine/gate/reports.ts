/** Reading, verifying and deciding on finished reports. */
import type { DecisionRequest, DroppedCopy, Recipients, Report, Verification } from "#core";
import { messageAfterDecision } from "./decided.ts";
import { copies } from "../compare/copies.ts";
import { keepDigest } from "../digests.ts";
import { callCore, startJudge } from "../judge.ts";

/** Rejects with a `UsageError` for a file that is not a report. */
export function readReport(file: File): Promise<Report> {
  return callCore("readReport", file.name, file);
}

/** Rejects with a `UsageError` that names the key at fault. */
export function readRecipients(file: File): Promise<Recipients> {
  return callCore("readRecipients", file.name, file);
}

/** A downloaded copy, ready for `gate.copies`. */
export async function digestCopy(file: File): Promise<DroppedCopy> {
  const sha256 = await aside<string>("sha256OfFile", file);
  copies.set(sha256, file);
  return { name: file.name, bytes: file.size, sha256 };
}

/** Each file's SHA-256 in turn, from one worker, or `undefined` where it cannot be read. */
export async function* digestsOf(files: readonly File[], signal: AbortSignal): AsyncGenerator<string | undefined> {
  signal.throwIfAborted();
  const thread = startJudge();
  const end = (): void => thread.end();
  signal.addEventListener("abort", end);
  try {
    for (const file of files) {
      const digest = await thread.call((api) => api.callCore("sha256OfFile", [file])).catch(() => undefined);
      signal.throwIfAborted();
      if (digest) keepDigest(file, digest as string);
      yield digest as string | undefined;
    }
  } finally {
    signal.removeEventListener("abort", end);
    end();
  }
}

/** Checks the report itself, and that each of `files` is an asset or a plan that it speaks for. */
export function verifyReport(report: File | Report, files: Iterable<File> = []): Promise<Verification> {
  const saved = report instanceof File ? report : new File([JSON.stringify(report)], "the report");
  const given = [...files];
  const names = given.map(({ name }) => name);
  return aside("verifyReport", saved.name, saved, names, given);
}

/** Digesting a large file takes seconds, which running jobs should not wait for. */
async function aside<T>(name: "sha256OfFile" | "verifyReport", ...args: unknown[]): Promise<T> {
  const thread = startJudge();
  try {
    return (await thread.call((api) => api.callCore(name, args))) as T;
  } finally {
    thread.end();
  }
}

type Request = Omit<DecisionRequest, "at">;

/**
 * The report with a person's decision beside its verdict. The new message is dispatched on `globalThis`, as a job's
 * messages are. Rejects with a `UsageError` if no decision is due.
 */
export async function recordDecision(report: Report, request: Request, recipients: Recipients = {}): Promise<Report> {
  const dated = { ...request, at: new Date().toISOString() };
  const decided = await callCore("recordDecision", JSON.stringify(report), dated, recipients);
  const message = messageAfterDecision(decided);
  globalThis.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  return decided;
}

/** What a check that never ended has to say, from its first head and each asset's last report. */
export function interruptedReport(report: Report): Promise<Report> {
  return callCore("interruptedReport", JSON.stringify(report));
}
