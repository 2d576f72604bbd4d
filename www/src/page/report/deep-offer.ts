/** Says when nobody has listened to the words or read the screen, and offers to, or says that it is under way. */
import { html, nothing, type TemplateResult } from "lit";
import type { AssetReport, Report } from "#core";
import { notices } from "../state/notices.ts";
import { review } from "../state/review.ts";
import { isUnheard, isUnread } from "../state/unasked-deep.ts";
import { TERMS } from "../terms.ts";
import { roughly } from "../words.ts";

/** Seconds of work for each second of a file, and to start the models. From docs/performance.md, on two cores. */
const [LISTENING, READING, START_S, IMAGE_S] = [0.15, 0.3, 10, 2];

export function deepOffer({ deep, assets }: Report): TemplateResult | typeof nothing {
  const [unheard, unread] = [assets.filter(isUnheard), assets.filter(isUnread)];
  if (deep || unheard.length + unread.length === 0) return nothing;
  const lacks = [unheard.length > 0 && "listened to the words", unread.length > 0 && "read the text on screen"];
  const length = (files: AssetReport[]): number =>
    files.reduce((sum, { facts }) => sum + (facts.duration ?? IMAGE_S), 0);
  const seconds = Math.ceil((START_S + LISTENING * length(unheard) + READING * length(unread)) / 10) * 10;
  const run = (): Promise<void> =>
    notices.attempt("The deep check could not start", async () =>
      review.job?.judge({ cause: `${TERMS.deep} on`, rules: { deep: true } }),
    );
  const { job } = review;
  const button = (label: string, act: () => Promise<void>): TemplateResult =>
    html`<button class="small" @click=${act}>${label}</button>`;
  if (job?.unaskedDeep.state === "running") {
    return html`<p class="deep-offer" role="status">
      This is the first answer. Vera has started a deep check, which may change it (${roughly(seconds)}).
      ${button("Stop it", () => job.unaskedDeep.decline())}
    </p>`;
  }
  if (job?.unaskedDeep.state === "unfinished") {
    return html`<p class="deep-offer" role="status">
      A deep check could not examine everything, and is no part of this answer. ${button("See its result", run)}
    </p>`;
  }
  return html`<p class="deep-offer">
    Nobody has ${lacks.filter(Boolean).join(" or ")}.
    ${job ? button(`Run a deep check (${roughly(seconds)})`, run) : nothing}
  </p>`;
}
