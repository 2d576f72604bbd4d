import { html, type TemplateResult } from "lit";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'";

/**
 * The sandbox stops scripts, and the policy stops fetches. Neither stops a browser from looking up a link's host
 * ahead of time, so whatever names one is taken out too. No image shows, so none can flash.
 */
function inert(source: string): string {
  const page = new DOMParser().parseFromString(source, "text/html");
  page
    .querySelectorAll("script, noscript, template, link, meta, base, iframe, frame, object, embed")
    .forEach((element) => element.remove());
  for (const element of page.querySelectorAll("*")) {
    for (const name of ["src", "srcset", "poster", "background", "xlink:href"]) element.removeAttribute(name);
    if (element.hasAttribute("href")) element.setAttribute("href", "about:srcdoc#");
  }
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}">${page.documentElement.outerHTML}`;
}

export function preview(source: string): TemplateResult {
  return html`<iframe
      class="preview"
      title="Preview"
      sandbox=""
      referrerpolicy="no-referrer"
      .srcdoc=${inert(source)}
    ></iframe>
    <p class="hint">The preview runs no script and loads no image or font.</p>`;
}
