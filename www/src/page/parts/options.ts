import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { PageElement } from "../element.ts";
import { library } from "../state/library.ts";
import { preferences } from "../state/preferences.ts";
import { review } from "../state/review.ts";
import { route } from "../state/route.ts";

export const WHISPERS: Record<string, string> = {
  "whisper-tiny.en": "English, quick",
  "whisper-tiny": "Many languages, quick",
  "whisper-base.en": "English, more exact",
  "whisper-small": "Many languages, slow and exact",
};

function choice(
  label: string,
  chosen: string,
  options: string[][],
  choose: (value: string) => unknown,
): TemplateResult {
  return html`<label class="inline-field">
    <span class="muted">${label}</span>
    <select @change=${(event: Event) => choose((event.target as HTMLSelectElement).value)}>
      ${options.map(([value, text]) => html`<option value=${value ?? ""} .selected=${live(value === chosen)}>${text}</option>`)}
    </select>
  </label>`;
}

/** What to judge by. A change applies at once to the job on screen. */
@customElement("vera-options")
export class Options extends PageElement {
  constructor() {
    super();
    this.watch(library, preferences, review);
  }

  override render(): TemplateResult {
    const { deep = false } = preferences.choices;
    return html`${this.#profile()} ${this.#plan()}
      <label class="inline-field" title="Also listens to the speech and reads the text on screen">
        <input type="checkbox" role="switch" .checked=${live(deep)} @change=${() => review.choose({ deep: !deep })} />
        Deep check
      </label>
      ${deep ? this.#whisper() : nothing}`;
  }

  #profile(): TemplateResult {
    const { profile = "" } = preferences.choices;
    const names = new Set([...library.builtInProfiles, ...library.ownProfiles].map(({ name }) => name));
    const used = new Set(route.view === "report" && !profile ? review.entries.map(({ report }) => report.profile) : []);
    const automatic = used.size === 1 ? `Automatic: ${library.profileTitle([...used].join())}` : "Automatic";
    const options = [["", automatic], ...[...names].map((name) => [name, library.profileTitle(name)])];
    return choice("Check for", profile, options, (name) => review.choose({ profile: name || undefined }));
  }

  #plan(): TemplateResult | typeof nothing {
    const { plan } = review;
    const plans = plan ? [plan, ...library.plans.filter(({ name }) => name !== plan.name)] : library.plans;
    if (plans.length === 0) return nothing;
    const options = [["", "From the files"], ...plans.map(({ name }) => [name, name])];
    return choice("Plan", plan?.name ?? "", options, (name) =>
      review.usePlan(plans.find((saved) => saved.name === name)),
    );
  }

  #whisper(): TemplateResult {
    const { models } = preferences.choices;
    const chosen = models?.whisper ?? "whisper-tiny.en";
    const options = Object.entries({ ...WHISPERS, [chosen]: WHISPERS[chosen] ?? chosen });
    return choice("Speech", chosen, options, (whisper) => review.choose({ models: { ...models, whisper } }));
  }
}
