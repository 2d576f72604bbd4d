import { html, type TemplateResult } from "lit";
import { sample, takeIn } from "../intake.ts";
import { icon } from "../parts/icons.ts";
import "../parts/options.ts";
import { picker } from "../parts/picker.ts";

const SUBJECTS = [
  ["Picture", "Black, frozen and stray frames, harmful flashing, bars, a missing logo, text too small to read."],
  ["Sound", "Too loud or too quiet, distortion, gaps and clicks, music that drowns the voice, lines left out."],
  ["Everything around it", "Captions, thumbnails, emails and articles, and the limits of the place it is going to."],
];

export function startView(): TemplateResult {
  return html`<div class="start">
    <div class="stack">
      <h1>Is it ready to upload?</h1>
      <p class="lead">
        Vera examines every frame and every second, and shows you what is wrong, where, and how to fix it.
      </p>
    </div>
    <section class="drop-area" aria-labelledby="drop-title">
      ${icon("drop")}
      <h2 id="drop-title">Drop files or a folder here</h2>
      <p class="muted">Video, audio, GIFs, thumbnails, captions and copy. You can paste them too.</p>
      <div class="cluster">
        ${picker("Choose files", takeIn, { classes: "primary" })}
        ${picker("Choose a folder", takeIn, { kind: "folder" })}
        <button class="quiet" @click=${() => takeIn(sample())}>Try a sample</button>
      </div>
      <p class="private">${icon("lock")} Nothing is uploaded. Your files stay on this computer.</p>
    </section>
    <div class="stack">
      <vera-options></vera-options>
      <p class="hint">
        Choose where the files are going, and Vera holds them to its rules. A deep check also listens to the speech and
        reads the text on screen. Turn it on to get one answer, once that is done too.
      </p>
    </div>
    <dl class="subjects">
      ${SUBJECTS.map(
        ([name, detail]) =>
          html`<div>
            <dt>${name}</dt>
            <dd class="muted">${detail}</dd>
          </div>`,
      )}
    </dl>
  </div>`;
}
