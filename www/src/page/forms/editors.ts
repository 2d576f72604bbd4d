import { html } from "lit";
import type { Profile } from "#core";
import planSchema from "../../../../docs/schemas/plan.schema.json";
import profileSchema from "../../../../docs/schemas/profile.schema.json";
import { readPlan, readProfile } from "../../engine/index.ts";
import { downloadJson } from "../download.ts";
import { showModal } from "../parts/modal.ts";
import { library, type SavedPlan } from "../state/library.ts";
import { review } from "../state/review.ts";
import "./editor.ts";
import type { EditorAction } from "./editor.ts";
import { planFileName, profileFileName } from "./open.ts";

function showEditor(heading: string, intro: unknown, schema: object, value: unknown, actions: EditorAction[]): void {
  showModal(
    (close) =>
      html`<vera-editor
        .heading=${heading}
        .intro=${intro}
        .schema=${schema}
        .value=${value}
        .actions=${actions}
        .close=${close}
      ></vera-editor>`,
    "editor",
  );
}

export function planEditor({ name, plan }: SavedPlan, isForJob: boolean): void {
  const read = async (file: File): Promise<SavedPlan> => ({ name, plan: await readPlan(file) });
  const save = async (file: File): Promise<void> => {
    const saved = await read(file);
    await library.savePlan(saved);
    if (review.plan?.name === name) void review.usePlan(saved);
  };
  const apply = async (file: File): Promise<void> => void review.usePlan(await read(file));
  const isBatch = review.entries.filter(({ report }) => report.belongs_to == null).length > 1;
  const actions = [
    ...(isForJob ? [{ label: isBatch ? "Judge all files by this plan" : "Judge by this plan", act: apply }] : []),
    { label: "Save", act: save },
    {
      label: "Export",
      act: async (file: File) => downloadJson(planFileName(name), await readPlan(file)),
      staysOpen: true,
    },
  ];
  const intro = html`<p class="muted">
      Say what you meant, so that Vera can tell it from a fault. Everything is optional.
    </p>
    <label class="field"
      >Plan name<input
        required
        pattern=".*\\S.*"
        value=${name}
        @change=${(event: Event) => (name = (event.target as HTMLInputElement).value.trim())}
    /></label>`;
  showEditor("Plan", intro, planSchema, plan, actions);
}

export function profileEditor(profile: Profile): void {
  const save = async (file: File): Promise<void> => {
    await library.saveProfile(await readProfile(file));
    void review.judgeAgain();
  };
  const exportIt = async (file: File): Promise<void> => {
    const edited = await readProfile(file);
    downloadJson(profileFileName(edited.name), edited);
  };
  const intro = html`<p class="muted">Missing one of the limits fails a file. Missing advice only warns.</p>`;
  showEditor("Profile", intro, profileSchema, profile, [
    { label: "Save", act: save },
    { label: "Export", act: exportIt, staysOpen: true },
  ]);
}
