import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import "../asset/asset.ts";
import { PageElement } from "../element.ts";
import { takeIn } from "../intake.ts";
import { icon } from "../parts/icons.ts";
import "../parts/options.ts";
import { picker } from "../parts/picker.ts";
import type { Entry } from "../state/entry.ts";
import { review } from "../state/review.ts";
import { addressOf, route } from "../state/route.ts";
import { count, moment, number } from "../words.ts";
import "./export-menu.ts";
import "./files.ts";
import { verdictBanner } from "./verdict.ts";

@customElement("vera-report")
export class ReportView extends PageElement {
  constructor() {
    super();
    this.watch(review, route);
  }

  override render(): TemplateResult {
    if (review.problem) return this.#problem(review.problem);
    if (review.isAbandoned) return this.#abandoned();
    return html`${verdictBanner()}
      <div class="toolbar">
        <vera-gate></vera-gate>
        ${review.given.length > 0 ? html`<vera-options></vera-options>` : this.#provenance()}
        <div class="cluster">
          ${review.job ? picker("Add files", (files) => takeIn(files, "more")) : nothing} ${picker("New check", takeIn)}
          <vera-export></vera-export>
        </div>
      </div>
      ${review.entries.length > 0 ? keyed(review.id, this.#files()) : nothing}`;
  }

  #problem(problem: string): TemplateResult {
    const wasGiven = review.given.length > 0;
    return html`<div class="narrow card stack">
      <h1>${wasGiven ? "These files could not be checked" : "There is no such report"}</h1>
      <p class="callout" data-tone="fail" role="alert">${problem}</p>
      ${wasGiven ? html`<vera-options></vera-options>` : nothing}
      <div class="cluster">
        ${wasGiven ? picker("Add or replace files", (files) => takeIn(files, "more"), { classes: "primary" }) : nothing}
        <a class="button" href=${addressOf("start")}>Start again</a>
      </div>
    </div>`;
  }

  #abandoned(): TemplateResult {
    return html`<div class="narrow card stack">
      <h1>The check was cancelled</h1>
      <p role="alert">Nothing had been examined yet, so there is no report.</p>
      <div class="cluster">
        <button class="primary" @click=${() => review.restart()}>Retry</button>
        <a class="button" href=${addressOf("start")}>Start again</a>
      </div>
    </div>`;
  }

  #provenance(): TemplateResult {
    const { entries } = review;
    const finished = entries.filter(({ progress }) => progress.state === "done").length;
    const interruption = `It was interrupted, with ${number(finished)} of ${count(entries.length, "file")} finished.`;
    return html`<p class="muted">
      A saved report from ${moment(review.id)}.
      ${finished < entries.length ? html`<strong>${interruption}</strong>` : nothing} Check the files again to see their
      frames.
    </p>`;
  }

  /** One asset and its companions open at once; a batch opens as a table. */
  #files(): TemplateResult {
    const { entries } = review;
    const leads = entries.filter(({ report }) => report.belongs_to == null);
    const open: Entry | undefined = entries[route.asset ?? -1] ?? (leads.length === 1 ? leads[0] : undefined);
    const back = html`<a class="button quiet small" href=${addressOf("report", review.id)}
      >${icon("back")}All files</a
    >`;
    return html`<div class="workspace ${open ? "has-open" : ""} ${leads.length > 1 ? "batch" : ""}">
      ${
        leads.length > 1
          ? html`<section class="files card" aria-label="Files">
              ${open ? back : nothing}<vera-files .selected=${open?.index}></vera-files>
            </section>`
          : nothing
      }
      ${open ? html`<vera-asset .index=${open.index}></vera-asset>` : nothing}
    </div>`;
  }
}
