import { html, nothing } from "lit";
import type { Plan } from "#core";
import { showModal } from "../parts/modal.ts";
import type { Item } from "../state/items.ts";
import { library } from "../state/library.ts";
import { notices } from "../state/notices.ts";
import { preferences } from "../state/preferences.ts";
import { review } from "../state/review.ts";
import { clock } from "../words.ts";

/** The plan's key that declares what each check finds. */
const DECLARED_AS: Record<string, "black" | "holds" | "pauses"> = {
  "picture.blank": "black",
  "picture.frozen": "holds",
  "picture.cadence": "holds",
  "sound.silence": "pauses",
  "sound.range": "pauses",
};

function subjectOf({ asset, row, finding }: Item): { sha256: string; check: string; message: string } {
  return { sha256: review.entries[asset]?.report.sha256 ?? "", check: row.check, message: finding.message };
}

export function canWaive(item: Item): boolean {
  const isExcusable = item.tone !== "note" && library.check(item.row.check)?.waivable;
  return Boolean(review.job && isExcusable && subjectOf(item).sha256);
}

export function withdrawWaiver(item: Item): Promise<void> {
  return review.withdraw(subjectOf(item));
}

/** The plan to edit or download for an asset: the one that it is judged by, with what was declared since. */
export async function latestPlan(asset: number): Promise<Plan> {
  return review.nextPlans.get(asset) ?? (await review.job?.plan(asset)) ?? {};
}

/** Asks why the finding is intended, and records that. */
export function askForWaiver(item: Item, whenDone: () => void): void {
  const { start, end, message } = item.finding;
  const key = DECLARED_AS[item.row.check];
  const span = key && start != null && end != null ? { key, start, end } : undefined;

  async function record(answers: FormData): Promise<void> {
    const [reason = "", by] = ["reason", "by"].map((name) => String(answers.get(name)).trim() || undefined);
    preferences.choose({ reviewer: by });
    if (span && answers.has("declare")) {
      const plan = await latestPlan(item.asset);
      const others = (plan[span.key] ?? []).filter((other) => other.start !== span.start || other.end !== span.end);
      review.declareForNextRender(item.asset, {
        ...plan,
        [span.key]: [...others, { start: span.start, end: span.end, why: reason }],
      });
    }
    await review.waive({ ...subjectOf(item), excuse: { reason, by, at: new Date().toISOString() } });
    whenDone();
  }

  showModal((close) => {
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      const answers = new FormData(event.target as HTMLFormElement);
      close();
      void notices.attempt("The waiver could not be recorded", () => record(answers));
    };
    return html`<form class="stack" @submit=${submit}>
      <h2 id="dialog-title">This is intended</h2>
      <p class="callout">${message}</p>
      <p class="muted">The finding stays in the report with your reason, and no longer fails this exact file.</p>
      <label class="field"
        >Why is it intended?<input name="reason" required pattern=".*\\S.*" autofocus autocomplete="off"
      /></label>
      <label class="field"
        >Your name (optional)<input name="by" autocomplete="name" value=${preferences.choices.reviewer ?? ""}
      /></label>
      ${
        span
          ? html`<label class="inline-field">
              <input type="checkbox" name="declare" />
              Add ${clock(span.start)} to ${clock(span.end)} to the plan for the next render
            </label>`
          : nothing
      }
      <div class="cluster">
        <button class="primary">Record waiver</button>
        <button type="button" @click=${close}>Cancel</button>
      </div>
    </form>`;
  });
}
