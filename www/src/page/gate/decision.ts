/** Where a job goes to a person. */
import { html, nothing, type TemplateResult } from "lit";
import type { Choice, Decision, Report } from "#core";
import { recordDecision, withDecision } from "../../engine/gate/reports.ts";
import { history } from "../state/history.ts";
import { library } from "../state/library.ts";
import { preferences } from "../state/preferences.ts";
import { review } from "../state/review.ts";
import { moment } from "../words.ts";
import { gatePreferences } from "./choices.ts";
import { submitting, type Answer } from "./form.ts";
import { amendGate } from "./options.ts";

const CHOICES: Record<Choice, [label: string, effect: string]> = {
  APPROVE_ANYWAY: ["Approve anyway", "These exact files go on."],
  ABORT_JOB: ["Abort the job", "Nothing is uploaded."],
  SKIP_THIS_CHECK: ["Skip this check", "It no longer stops this job, now or later."],
  RETRY_WITH_NEW_APPROACH: ["Retry with a new approach", "The job goes back, with its failures counted from zero."],
};

export function decisionsOf(decisions: Decision[]): TemplateResult[] {
  return decisions.map(
    ({ choice, by, reason, at, attempt, checks = [], low_confidence }) =>
      html`<p class="callout gate-decision">
        <strong>${CHOICES[choice][0]}</strong
        >${choice === "SKIP_THIS_CHECK" ? ` (${checks.join(", ")})` : ""}${low_confidence ? ", as a low-confidence pass" : ""}:
        “${reason}” <span class="hint">${by}, ${moment(at)}, on attempt ${attempt}. The verdict stands.</span>
      </p>`,
  );
}

export function decisionForm(report: Report): TemplateResult {
  const { escalation, at_issue: checks = [] } = report.gate;
  const choice = ([value, [label, effect]]: [string, [string, string]]): TemplateResult =>
    html`<label class="gate-choice">
      <input type="radio" name="choice" value=${value} required />
      <span>${label}${value === escalation?.default ? " (the default)" : ""} <span class="hint">${effect}</span></span>
    </label>`;
  const skippable = (id: string): TemplateResult =>
    html`<label class="inline-field">
      <input type="checkbox" name="checks" value=${id} />${library.check(id)?.title ?? id}
    </label>`;
  return html`<form class="stack" @submit=${submitting((answer, data) => decide(report, answer, data))}>
    <fieldset class="gate-grid">
      <legend>What happens to the job?</legend>
      ${Object.entries(CHOICES).map(choice)}
    </fieldset>
    ${
      checks.length > 1
        ? html`<fieldset class="cluster gate-skips">
            <legend>Checks to skip</legend>
            ${checks.map(skippable)}
          </fieldset>`
        : nothing
    }
    <div class="gate-grid">
      <label class="field">
        Your name<input name="by" required autocomplete="name" value=${preferences.choices.reviewer ?? ""} />
      </label>
      <label class="field">Reason<input name="reason" required autocomplete="off" /></label>
    </div>
    <div class="cluster"><button class="primary">Record decision</button><output></output></div>
  </form>`;
}

async function decide(report: Report, answer: Answer, data: FormData): Promise<void> {
  const [choice, checks] = [answer("choice") as Choice, data.getAll("checks").map(String)];
  const request = { choice, checks, by: answer("by"), reason: answer("reason") };
  const { recipients } = gatePreferences.choices;
  if (review.job) {
    const { decisions = [] } = (await withDecision(report, request, recipients)).gate;
    await amendGate({ decisions: decisions.filter(({ attempt }) => attempt === report.gate.attempt) });
  } else {
    await history.saveJob(review.id, await recordDecision(report, request, recipients), true);
    await review.recall(review.id);
  }
  preferences.choose({ reviewer: request.by });
}
