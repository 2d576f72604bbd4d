import { html, render, type TemplateResult } from "lit";

/** Shows a modal dialog, and removes it when it closes. Its content holds a heading with the id "dialog-title". */
export function showModal(content: (close: () => void) => TemplateResult, className = ""): void {
  const dialog = Object.assign(document.createElement("dialog"), { className });
  dialog.setAttribute("aria-labelledby", "dialog-title");
  dialog.addEventListener("close", () => dialog.remove());
  render(
    content(() => dialog.close()),
    dialog,
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Asks before `act`. The safe answer has the focus. */
export function askFirst(question: string, detail: string, action: string, act: () => unknown): void {
  showModal(
    (close) =>
      html`<div class="stack">
        <h2 id="dialog-title">${question}</h2>
        <p>${detail}</p>
        <div class="cluster">
          <button class="primary" @click=${() => (close(), act())}>${action}</button>
          <button autofocus @click=${close}>Cancel</button>
        </div>
      </div>`,
  );
}
