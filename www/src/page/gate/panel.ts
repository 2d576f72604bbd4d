import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { AssetReport, GateStatus, Report } from "#core";
import { digestCopy } from "../../engine/gate/index.ts";
import { PageElement } from "../element.ts";
import { badge, type Tone } from "../parts/badge.ts";
import { fold } from "../parts/fold.ts";
import { picker } from "../parts/picker.ts";
import { notices } from "../state/notices.ts";
import { review, type GivenFile } from "../state/review.ts";
import { route } from "../state/route.ts";
import { changesOf, linkChooser } from "./attempts.ts";
import { decisionForm, decisionsOf } from "./decision.ts";
import "./judge.ts";
import { amendGate, gateSettings } from "./options.ts";
import { scoring } from "./scoring.ts";

const STATUSES: Record<GateStatus, [tone: Tone, label: string]> = {
  CLEARED: ["pass", "Cleared"],
  FAILED: ["fail", "Failed"],
  UNCERTAIN: ["uncertain", "Uncertain"],
  DOMAIN_11_WARNING: ["fail", "Signal warning"],
  DOMAIN_11_HOLD: ["fail", "Signal hold"],
};

/** The gate's answer for the job on screen, and all that a person can add to it. */
@customElement("vera-gate")
export class GatePanel extends PageElement {
  /** The last finished report stays up while the job is judged again, so that what is open stays open. */
  #shown: { id: string; report: Report } | undefined;

  constructor() {
    super();
    this.watch(review, route);
  }

  override render(): unknown {
    const isInterrupted = !review.job && review.entries.some(({ progress }) => progress.state !== "done");
    if (review.report && !isInterrupted) this.#shown = { id: review.id, report: review.report };
    if (this.#shown?.id !== review.id) return nothing;
    const { report } = this.#shown;
    const { changes, decisions = [] } = report.gate;
    const panel = html`<section
      class="card gate"
      aria-label="Gate"
      aria-busy=${review.isWorking}
      ?inert=${review.isWorking}
    >
      ${fold(summary(report), () => details(report))} ${changes ? changesOf(report, changes) : nothing}
      ${review.job ? report.assets.map(scoring) : nothing}
      ${review.job && gateSettings().judge ? judge(report) : nothing} ${decisionsOf(decisions)} ${question(report)}
    </section>`;
    return keyed(review.id, panel);
  }
}

function summary({ gate: { status, attempt, message } }: Report): TemplateResult {
  const [tone, label] = STATUSES[status];
  const route = `${message.to.length > 0 ? `Goes to ${message.to.join(", ")}. ` : ""}Attempt ${attempt}.`;
  return html`Gate ${badge(tone, label)} <span class="hint">${route}</span>`;
}

function details(report: Report): TemplateResult {
  const { message, fingerprint } = report.gate;
  const leads = report.assets.filter(({ belongs_to }) => belongs_to == null);
  const open = report.assets[route.asset ?? -1] ?? leads.find(({ kind }) => kind === "video") ?? leads[0];
  return html`<div class="stack">
    <p><code>${message.type}</code> ${message.line}</p>
    <p class="hint">Fingerprint of the files and their plan: <code>${fingerprint}</code></p>
    ${review.job ? html`${linkChooser()} ${open ? publishedCopy(open) : nothing}` : nothing}
  </div>`;
}

function publishedCopy({ name, sha256, rows }: AssetReport): TemplateResult {
  const compare = ([given]: GivenFile[]): Promise<void> =>
    notices.attempt("The copy could not be compared", async () => {
      if (!given || !sha256) return;
      const others = (gateSettings().copies ?? []).filter(({ master }) => master !== sha256);
      await amendGate({ copies: [...others, { ...(await digestCopy(given.file)), master: sha256 }] });
    });
  const take = (event: DragEvent): void => {
    // Anywhere else on the page, a drop starts a new check.
    event.preventDefault();
    void compare([...(event.dataTransfer?.files ?? [])].map((file) => ({ file, path: file.name })));
  };
  const fetchAgain = (): Promise<void> =>
    notices.attempt("Nothing could be fetched", () =>
      amendGate({ fetch_round: (gateSettings().fetch_round ?? 0) + 1 }),
    );
  const row = rows.find(({ check }) => check === "file.published");
  const fetches = rows.some(
    ({ check, required }) => required && ["file.published", "copy.links", "review.rubric"].includes(check),
  );
  return html`<div class="cluster gate-copy" @drop=${take}>
    <span>Drop the published copy of ${name} here to compare it.</span>
    ${picker("Choose the copy", compare, { classes: "small" })}
    ${fetches ? html`<button class="small" @click=${fetchAgain}>Fetch addresses again</button>` : nothing}
    <span aria-live="polite"
      >${row ? badge(row.result, row.result === "pass" ? "The same file" : undefined) : nothing}</span
    >
  </div>`;
}

function judge(report: Report): TemplateResult {
  return fold("Ask the vision judge", () => keyed(report, html`<vera-judge-preview></vera-judge-preview>`));
}

function question(report: Report): TemplateResult | typeof nothing {
  const { escalation, at_issue, message } = report.gate;
  if (!at_issue) return nothing;
  if (message.type === "VERA_DECIDED") return fold("Decide again", () => decisionForm(report));
  if (!escalation) return fold("Decide without the missing checks", () => decisionForm(report));
  return html`<section class="stack gate-question" aria-label="Decision">
    <h2>${escalation.reason} A person must decide.</h2>
    ${decisionForm(report)}
  </section>`;
}
