/** Opens the forms. They and their schemas are loaded when first needed. */
import type { Profile } from "#core";
import type { SavedPlan } from "../state/library.ts";
import { notices } from "../state/notices.ts";

export function planFileName(name: string): string {
  return `${name}.plan.json`;
}

export function profileFileName(name: string): string {
  return `${name}.profile.json`;
}

/** `isForJob` offers to judge the files on screen by the edited plan. */
export function editPlan(saved: SavedPlan, { isForJob = false } = {}): Promise<void> {
  return notices.attempt("The form could not be opened", async () =>
    (await import("./editors.ts")).planEditor(saved, isForJob),
  );
}

export function editProfile(profile: Profile): Promise<void> {
  return notices.attempt("The form could not be opened", async () =>
    (await import("./editors.ts")).profileEditor(profile),
  );
}
