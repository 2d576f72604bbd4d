import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { PageElement } from "../element.ts";
import { fold } from "../parts/fold.ts";
import { WHISPERS } from "../parts/options.ts";
import { preferences } from "../state/preferences.ts";
import { TERMS } from "../terms.ts";
import "./offline.ts";

const THEMES = [
  ["Like the system", undefined],
  ["Light", "light"],
  ["Dark", "dark"],
] as const;

function typed(event: Event): string | undefined {
  return (event.target as HTMLInputElement).value.trim() || undefined;
}

@customElement("vera-settings")
export class SettingsView extends PageElement {
  constructor() {
    super();
    this.watch(preferences);
  }

  override render(): TemplateResult {
    const { theme: chosen, reviewer = "", startsDeep = true } = preferences.choices;
    return html`<h1>Settings</h1>
      <section class="card stack">
        <h2>You</h2>
        <label class="field">
          Your name
          <input
            autocomplete="name"
            .value=${reviewer}
            @change=${(event: Event) => preferences.choose({ reviewer: typed(event) })}
          />
          <span class="hint">Recorded in the report when you mark a finding as intended, or take a decision.</span>
        </label>
        <fieldset class="cluster choices">
          <legend>Appearance</legend>
          ${THEMES.map(
            ([label, theme]) =>
              html`<label class="inline-field">
                <input
                  type="radio"
                  name="theme"
                  .checked=${theme === chosen}
                  @change=${() => preferences.choose({ theme })}
                />
                ${label}
              </label>`,
          )}
        </fieldset>
      </section>
      <section class="card stack">
        <h2>Deep check</h2>
        <label class="inline-field">
          <input
            type="checkbox"
            .checked=${startsDeep}
            @change=${() => preferences.choose({ startsDeep: !startsDeep })}
          />
          Start it by itself after the first answer
        </label>
        <p class="hint">
          It takes about half a video's running time, and fetches about 130 MB from this site the first time.
        </p>
      </section>
      <vera-offline class="card stack"></vera-offline>
      ${fold(`${TERMS.advanced}: models, the vision judge and pipelines`, () => this.#advanced(), "advanced")}`;
  }

  #advanced(): TemplateResult {
    const { models = {}, showsPipeline = false } = preferences.choices;
    return html`<div class="stack">
      <section class="card stack">
        <h2>Models</h2>
        <p class="muted">
          Speech and on-screen text are checked by models that run on this computer. Each is loaded from this site when
          it is first needed, and then kept.
        </p>
        <label class="field">
          Speech model
          <input
            list="whispers"
            placeholder="Automatic, by the language"
            .value=${models.whisper ?? ""}
            @change=${(event: Event) => preferences.choose({ models: { ...models, whisper: typed(event) } })}
          />
          <span class="hint"
            >The folder name of a Whisper model. Any but the two tiny ones must be added to the site, or be at the
            address below.</span
          >
        </label>
        <datalist id="whispers">
          ${Object.entries(WHISPERS).map(([name, label]) => html`<option value=${name}>${label}</option>`)}
        </datalist>
        <label class="field">
          Models address
          <input
            .value=${models.address ?? ""}
            @change=${(event: Event) => preferences.choose({ models: { ...models, address: typed(event) } })}
          />
          <span class="hint">The web address of a folder with your own models. It is tried before this site's.</span>
        </label>
      </section>
      <label class="card inline-field">
        <input
          type="checkbox"
          .checked=${showsPipeline}
          @change=${() => preferences.choose({ showsPipeline: !showsPipeline })}
        />
        Show the gate's answer and the attempt in every report
      </label>
      <vera-gate-settings></vera-gate-settings>
    </div>`;
  }
}
