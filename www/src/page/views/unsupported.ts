import { html, type TemplateResult } from "lit";

/** Why Vera cannot run here, if it cannot. */
export function obstacle(): TemplateResult | undefined {
  if (!isSecureContext) {
    return explanation(
      "This page needs a secure address",
      html`Browsers only let a page decode video when its address starts with <code>https://</code>, or is
        <code>localhost</code>. Open Vera at such an address, or run <code>vera serve</code> on this computer.`,
    );
  }
  if (["VideoDecoder", "AudioDecoder", "WebAssembly"].some((name) => !(name in globalThis))) {
    return explanation(
      "This browser cannot run Vera",
      html`Vera examines video on your own computer with WebCodecs and WebAssembly, and this browser lacks one of them.
      Open this page in a current Chrome, Edge or Firefox on a desktop or laptop.`,
    );
  }
  return undefined;
}

function explanation(title: string, text: TemplateResult): TemplateResult {
  return html`<div class="narrow card stack" role="alert">
    <h1>${title}</h1>
    <p>${text}</p>
  </div>`;
}
