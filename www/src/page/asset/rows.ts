/** Checks as rows: those that passed, did not run or do not apply. */
import { html, nothing, type TemplateResult } from "lit";
import type { Row } from "#core";
import { toneIcon } from "../parts/badge.ts";
import { fold } from "../parts/fold.ts";
import { prose } from "../parts/prose.ts";
import { labelOf, number } from "../words.ts";

const LISTED_VALUES = 12;

export interface FileRow {
  row: Row;
  /** The file's name, where it is not the open one. */
  file: string | undefined;
}

function written(value: unknown): string {
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) {
    const more = value.length > LISTED_VALUES ? ` and ${number(value.length - LISTED_VALUES)} more` : "";
    return value.slice(0, LISTED_VALUES).map(written).join(", ") + more || "none";
  }
  if (value && typeof value === "object") {
    return `(${Object.entries(value)
      .map(([key, part]) => `${labelOf(key).toLowerCase()} ${written(part)}`)
      .join(", ")})`;
  }
  return String(value ?? "none");
}

function values(title: string, table: Record<string, unknown>): TemplateResult | typeof nothing {
  const entries = Object.entries(table);
  if (entries.length === 0) return nothing;
  return html`<p><strong>${title}</strong></p>
    <dl class="values">
      ${entries.map(
        ([key, value]) =>
          html`<dt>${labelOf(key)}</dt>
            <dd>${written(value)}</dd>`,
      )}
    </dl>`;
}

export function measuredRows(rows: readonly FileRow[]): TemplateResult {
  const line = ({ row, file }: FileRow): TemplateResult => {
    const notes = [file, row.carried_from && "from the earlier render", row.opinion && "a model's opinion"].filter(
      Boolean,
    );
    const summary = html`<span data-tone=${row.result}>${toneIcon(row.result)}</span> ${row.title}
      <span class="hint">${notes.join(" · ")}</span>`;
    const detail = (): TemplateResult =>
      html`<div class="row-detail">
        ${values("Measured", row.measured)} ${values("Limits", row.limit)}<code>${row.check}</code>
      </div>`;
    return html`<li>${fold(summary, detail)}</li>`;
  };
  return html`<ul class="plain-list rows">
    ${rows.map(line)}
  </ul>`;
}

/** Rows that share a reason are told together. */
export function skippedRows(rows: readonly FileRow[]): TemplateResult {
  const byReason = new Map<string, string[]>();
  for (const { row, file } of rows) {
    const reason = row.reason ?? "";
    byReason.set(reason, [...(byReason.get(reason) ?? []), file ? `${row.title} (${file})` : row.title]);
  }
  return html`<ul class="plain-list rows reasons">
    ${[...byReason].map(
      ([reason, titles]) =>
        html`<li>
          <p>${prose(reason)}</p>
          <p class="hint">${titles.join(" · ")}</p>
        </li>`,
    )}
  </ul>`;
}
