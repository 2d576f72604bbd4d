import { html, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { PageElement } from "../element.ts";
import type { Entry } from "../state/entry.ts";
import { aspectOf, paint, stillsOf } from "./pictures.ts";

/** One frame, small. It is decoded when it comes into view. */
@customElement("vera-still")
export class Still extends PageElement {
  @property({ attribute: false }) entry!: Entry;
  @property({ attribute: false }) time = 0;
  readonly #observer = new IntersectionObserver((changes) => this.#seen(changes), { rootMargin: "200px" });
  #isInView = false;
  #asked: { file: File; time: number } | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
    this.#asked = undefined;
  }

  override render(): TemplateResult {
    return html`<canvas width="1" height="1" aria-hidden="true"></canvas>`;
  }

  override updated(): void {
    const { file, report } = this.entry;
    if (!file || !this.#isInView || (this.#asked?.file === file && this.#asked.time === this.time)) return;
    const asked = (this.#asked = { file, time: this.time });
    const width = Math.ceil(Math.max(this.clientWidth, this.clientHeight * aspectOf(report), 1) * devicePixelRatio);
    const isWanted = (): boolean => this.#asked === asked;
    stillsOf(file, report).ask({
      time: this.time,
      isWanted,
      grant: (picture) => {
        if (!isWanted()) return;
        this.toggleAttribute("data-absent", !picture);
        paint(this.querySelector("canvas"), picture, width);
      },
    });
  }

  #seen(changes: IntersectionObserverEntry[]): void {
    this.#isInView = changes.at(-1)?.isIntersecting ?? false;
    this.requestUpdate();
  }
}
