/** Reading, verifying and deciding on finished reports. */
import type { DecisionRequest, DroppedCopy, Recipients, Report, Verification } from "#core";
import { callCore } from "../judge.ts";
import type { JudgeApi } from "../judge.worker.ts";
import { Thread } from "../thread.ts";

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
  // A large file takes seconds, which running jobs should not wait for.
  const thread = new Thread<JudgeApi>(new Worker(new URL("../judge.worker.ts", import.meta.url), { type: "module" }));
  try {
    const sha256 = (await thread.call((api) => api.callCore("sha256OfFile", [file]))) as string;
    return { name: file.name, bytes: file.size, sha256 };
  } finally {
    thread.end();
  }
}

/** Checks the report itself, and that each of `files` is one that it speaks for. */
export async function verifyReport(report: File | Report, files: Iterable<File> = []): Promise<Verification> {
  const saved = report instanceof File ? report : new File([JSON.stringify(report)], "the report");
  const copies: DroppedCopy[] = [];
  for (const file of files) copies.push(await digestCopy(file));
  return callCore("verifyReport", saved.name, saved, copies);
}

/** Gives the report with a person's decision beside its verdict. Rejects with a `UsageError` if none is due. */
export function recordDecision(
  report: Report,
  request: Omit<DecisionRequest, "at">,
  recipients: Recipients = {},
): Promise<Report> {
  return callCore("recordDecision", JSON.stringify(report), { ...request, at: new Date().toISOString() }, recipients);
}
