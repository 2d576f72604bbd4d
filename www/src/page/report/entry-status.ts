/** How one file stands, in the table and above the open file. */
import { html, nothing, type TemplateResult } from "lit";
import { badge, type Tone } from "../parts/badge.ts";
import { isWorking, type Entry } from "../state/entry.ts";
import { isRetryable } from "../state/items.ts";
import { review } from "../state/review.ts";

export function toneOf(entry: Entry): Tone {
  return review.isPending(entry) ? "working" : entry.report.verdict;
}

export function entryBadge(entry: Entry): TemplateResult {
  const tone = toneOf(entry);
  if (tone === "working") return entry.progress.state === "queued" ? badge("not_run", "Waiting") : badge(tone);
  const wasStopped = entry.progress.state === "cancelled" && tone === "incomplete";
  return wasStopped ? badge(tone, review.job ? "Cancelled" : "Not finished") : badge(tone);
}

/** Cancel or Retry, for one file. */
export function entryControl(entry: Entry, tabindex = 0): TemplateResult | typeof nothing {
  const canCancel = review.isWorking && isWorking(entry);
  const canRetry = review.job && !review.isPending(entry) && entry.report.rows.some(isRetryable);
  if (!canCancel && !canRetry) return nothing;
  const label = canCancel ? "Cancel" : "Retry";
  const act = (): unknown => (canCancel ? review.cancel(entry.index) : review.retry(entry.index));
  return html`<button class="quiet small" tabindex=${tabindex} aria-label="${label} ${entry.report.name}" @click=${act}>
    ${label}
  </button>`;
}
