import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Profile } from "#core";
import { readPlan, readProfile } from "../../engine/index.ts";
import { downloadJson } from "../download.ts";
import { PageElement } from "../element.ts";
import { editPlan, editProfile, planFileName, profileFileName } from "../forms/open.ts";
import { askFirst } from "../parts/modal.ts";
import { picker } from "../parts/picker.ts";
import { library, type SavedPlan } from "../state/library.ts";
import { notices } from "../state/notices.ts";
import { review, type GivenFile } from "../state/review.ts";

function action(label: string, subject: string, act: () => unknown): TemplateResult {
  return html`<button class="quiet small" aria-label="${label} ${subject}" @click=${act}>${label}</button>`;
}

function deletion(subject: string, remove: () => unknown): TemplateResult {
  return action("Delete", subject, () =>
    askFirst(`Delete ${subject}?`, "Export it first if you may want it again.", "Delete", remove),
  );
}

function importer(label: string, save: (file: File) => Promise<void>): TemplateResult {
  const take = (files: GivenFile[]): void =>
    files.forEach(({ file }) => notices.attempt("The file was not imported", () => save(file)));
  return picker(label, take, { kind: "json" });
}

async function importProfile(file: File): Promise<void> {
  await library.saveProfile(await readProfile(file));
  await review.judgeAgain();
}

async function importPlan(file: File): Promise<void> {
  await library.savePlan({ name: file.name.replace(/(\.plan)?\.json$/i, ""), plan: await readPlan(file) });
}

function profileLine(profile: Profile, isOwn: boolean): TemplateResult {
  const title = profile.title || profile.name;
  const copy = { ...profile, name: `my-${profile.name}`, title: `My ${title}` };
  const remove = (): Promise<void> => library.deleteProfile(profile.name).then(() => review.judgeAgain());
  return html`<li>
    <div>
      <strong>${title}</strong>
      <p class="hint">${isOwn ? "Your own" : `Built in, as of ${profile.date}`}</p>
    </div>
    ${isOwn ? action("Edit", title, () => editProfile(profile)) : action("Copy and edit", title, () => editProfile(copy))}
    ${action("Export", title, () => downloadJson(profileFileName(profile.name), profile))}
    ${isOwn ? deletion(title, remove) : nothing}
  </li>`;
}

function planLine(saved: SavedPlan): TemplateResult {
  const { name, plan } = saved;
  return html`<li>
    <div><strong>${name}</strong></div>
    ${action("Edit", name, () => editPlan(saved))}
    ${action("Export", name, () => downloadJson(planFileName(name), plan))}
    ${deletion(name, () => library.deletePlan(name))}
  </li>`;
}

@customElement("vera-rules")
export class RulesView extends PageElement {
  constructor() {
    super();
    this.watch(library);
  }

  override render(): TemplateResult {
    return html`<h1>Rules</h1>
      <section class="card stack">
        <div class="cluster spread">
          <h2>Plans</h2>
          <div class="cluster">
            <button @click=${() => editPlan({ name: "My plan", plan: {} })}>New plan</button>
            ${importer("Import a plan", importPlan)}
          </div>
        </div>
        <p class="muted">
          A plan says what you meant: scenes, pauses, the script, where the logo goes. Choose a saved one before a
          check, or put <code>clip.plan.json</code> beside <code>clip.mp4</code>.
        </p>
        ${
          library.plans.length > 0
            ? html`<ul class="plain-list listing">
                ${library.plans.map(planLine)}
              </ul>`
            : nothing
        }
      </section>
      <section class="card stack">
        <div class="cluster spread">
          <h2>Profiles</h2>
          <div class="cluster">
            <button @click=${() => editProfile({ name: "my-profile" })}>New profile</button>
            ${importer("Import a profile", importProfile)}
          </div>
        </div>
        <p class="muted">
          A profile holds the rules of the place that a file is going to. Missing a hard limit fails; missing advice
          warns.
        </p>
        <ul class="plain-list listing">
          ${library.ownProfiles.map((profile) => profileLine(profile, true))}
          ${library.builtInProfiles.map((profile) => profileLine(profile, false))}
        </ul>
      </section>`;
  }
}
