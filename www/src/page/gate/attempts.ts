/** How a render differs from its earlier attempt, and which attempt that is. */
import { html, nothing, type TemplateResult } from "lit";
import { until } from "lit/directives/until.js";
import type { Changes, Defect, Report } from "#core";
import { badge } from "../parts/badge.ts";
import { fold } from "../parts/fold.ts";
import { notices } from "../state/notices.ts";
import { DOMAINS, moment, number } from "../words.ts";
import { amendGate, gateSettings, recentReports } from "./options.ts";

const LISTS = { fixed: "Fixed", remaining: "Remains", new: "New", unchecked: "Not checked again" } as const;

export function changesOf(report: Report, changes: Changes): TemplateResult {
  const { fixed, remaining, new: added, unchecked } = changes;
  const summary = html`Attempt ${report.gate.attempt}: ${number(fixed.length)} fixed, ${number(remaining.length)}
  remaining, ${number(added.length)} new${unchecked.length > 0 ? `, ${number(unchecked.length)} not checked again` : ""}`;
  const lists = Object.entries(LISTS) as [keyof typeof LISTS, string][];
  const content = (): TemplateResult =>
    html`<div class="stack">
      ${[...changes.notes, ...carried(report)].map((note) => html`<p class="muted">${note}</p>`)}
      ${lists.map(([key, title]) => list(title, changes[key], key === "fixed", report.assets.length > 1))}
    </div>`;
  return fold(summary, content);
}

function carried({ assets }: Report): string[] {
  return assets.flatMap(({ name, rows }) => {
    const domains = new Set(rows.filter((row) => row.carried_from).map(({ domain }) => DOMAINS[domain].toLowerCase()));
    const names = [...domains].join(" and ");
    return names ? [`The ${names} results of ${name} are carried over, as nothing that they rest on has changed.`] : [];
  });
}

function list(
  title: string,
  defects: Defect[],
  isFixed: boolean,
  namesFiles: boolean,
): TemplateResult | typeof nothing {
  if (defects.length === 0) return nothing;
  const item = ({ asset, finding }: Defect): TemplateResult =>
    html`<li>
      ${isFixed ? badge("pass", "Fixed") : badge(finding.severity)}
      <span>${namesFiles ? `${asset}: ` : ""}${finding.message}</span>
    </li>`;
  return html`<section aria-label=${title}>
    <h2>${title}</h2>
    <ul class="plain-list gate-list">
      ${defects.map(item)}
    </ul>
  </section>`;
}

export function linkChooser(): unknown {
  return until(recentReports().then(chooser));
}

function chooser(reports: Report[]): TemplateResult | typeof nothing {
  if (reports.length === 0) return nothing;
  const linked = gateSettings().previous?.checked_at;
  const link = (event: Event): Promise<void> => {
    const previous = reports[(event.target as HTMLSelectElement).selectedIndex - 1];
    return notices.attempt("The attempts could not be linked", () => amendGate({ previous }));
  };
  const option = ({ assets, checked_at, gate }: Report): TemplateResult =>
    html`<option .selected=${checked_at === linked}>
      ${assets[0]?.name}, attempt ${gate.attempt}, ${moment(checked_at ?? "")}
    </option>`;
  return html`<label class="field">
    This is a new render of
    <select @change=${link}>
      <option .selected=${!linked}>Nothing: it is a first attempt</option>
      ${reports.map(option)}
    </select>
  </label>`;
}
