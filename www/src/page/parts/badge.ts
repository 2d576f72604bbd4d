import { html, type TemplateResult } from "lit";
import type { RowResult, Severity, Verdict } from "#core";
import { icon, type IconName } from "./icons.ts";

export type Tone = Verdict | RowResult | Severity | "working" | "waived";

const TONES: Record<Tone, [label: string, icon: IconName]> = {
  pass: ["Passed", "pass"],
  pass_with_warnings: ["Warnings", "warn"],
  warn: ["Warning", "warn"],
  fail: ["Failed", "fail"],
  incomplete: ["Incomplete", "unsure"],
  uncertain: ["Unsure", "unsure"],
  note: ["Note", "note"],
  waived: ["Intended", "note"],
  not_run: ["Not run", "skipped"],
  not_applicable: ["Does not apply", "skipped"],
  working: ["Checking", "working"],
};

export function toneLabel(tone: Tone): string {
  return TONES[tone][0];
}

/** Every tone has its own shape too, so that none rests on colour alone. */
export function toneIcon(tone: Tone): TemplateResult {
  return icon(TONES[tone][1]);
}

export function badge(tone: Tone, label = toneLabel(tone)): TemplateResult {
  return html`<span class="badge" data-tone=${tone}>${toneIcon(tone)}<span class="badge-label">${label}</span></span>`;
}
