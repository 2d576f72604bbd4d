import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { PageElement } from "../element.ts";

/** A disclosure whose content is only made while it is open. */
@customElement("vera-fold")
export class Fold extends PageElement {
  @property({ attribute: false }) summary: unknown;
  @property({ attribute: false }) content: () => unknown = () => nothing;
  @state() private isOpen = false;

  override render(): TemplateResult {
    return html`<details @toggle=${(event: ToggleEvent) => (this.isOpen = event.newState === "open")}>
      <summary>${this.summary}</summary>
      ${this.isOpen ? this.content() : nothing}
    </details>`;
  }
}

export function fold(summary: unknown, content: () => unknown, classes = ""): TemplateResult {
  return html`<vera-fold class=${classes} .summary=${summary} .content=${content}></vera-fold>`;
}
