import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { until } from "lit/directives/until.js";
import { downloadJson } from "../download.ts";
import { PageElement } from "../element.ts";
import { badge } from "../parts/badge.ts";
import { fold } from "../parts/fold.ts";
import { askFirst } from "../parts/modal.ts";
import { history, type StoredJob } from "../state/history.ts";
import { review } from "../state/review.ts";
import { addressOf } from "../state/route.ts";
import { count, moment } from "../words.ts";

const PAGE = 100;
const SHA256 = /^[0-9a-f]{64}$/;

function titleOf({ names }: StoredJob): string {
  return names.length > 1 ? `${names[0]} and ${count(names.length - 1, "more file")}` : (names[0] ?? "");
}

@customElement("vera-history")
export class HistoryView extends PageElement {
  @state() private jobs: StoredJob[] | undefined;
  @state() private search = "";
  /** The jobs that hold the file whose SHA-256 is searched for. */
  @state() private holding = new Set<string>();
  @state() private limit = PAGE;
  #stop: (() => void) | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    const load = async (): Promise<unknown> => (this.jobs = await history.jobs());
    this.#stop = history.subscribe(load);
    void load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stop?.();
  }

  override render(): TemplateResult {
    const tools = async (): Promise<TemplateResult> =>
      html`<vera-gate-tools .history=${await history.reports()}></vera-gate-tools>`;
    return html`<h1>History</h1>
      <p class="muted">
        Reports are kept in this browser, under each file's fingerprint (SHA-256). The files are not kept.
      </p>
      ${this.jobs?.length === 0 ? html`<p class="card">No checks yet. <a href=${addressOf("start")}>Check a file</a></p>` : nothing}
      ${this.jobs?.length ? this.#list(this.jobs) : nothing}
      ${fold("Verify a report, or export data to learn from", () => until(tools()), "card")}`;
  }

  #list(jobs: StoredJob[]): TemplateResult {
    const found = jobs.filter(
      ({ id, names }) => this.holding.has(id) || names.some((name) => name.toLowerCase().includes(this.search)),
    );
    const clear = (): void =>
      askFirst(
        "Delete the whole history?",
        `This deletes ${count(jobs.length, "report")} and every waiver, for good.`,
        "Delete all",
        () => history.clear(),
      );
    return html`<div class="cluster spread">
        <input
          type="search"
          aria-label="Find by name or SHA-256"
          placeholder="Find by name or SHA-256"
          @input=${this.#find}
        />
        <div class="cluster">
          <button @click=${async () => downloadJson("vera-history.json", await history.contents())}>
            Export history
          </button>
          <button @click=${clear}>Delete all</button>
        </div>
      </div>
      <ul class="card plain-list listing">
        ${found.slice(0, this.limit).map((job) => this.#job(job))}
        ${found.length === 0 ? html`<li class="muted">No check holds such a file.</li>` : nothing}
      </ul>
      ${found.length > this.limit ? html`<button @click=${() => (this.limit += PAGE)}>Show older checks</button>` : nothing}`;
  }

  #job(job: StoredJob): TemplateResult {
    const unfinished = review.isWorking && review.id === job.id ? badge("working") : badge("incomplete", "Interrupted");
    // Another report would take the place of the running check, so it opens in a tab of its own.
    const wouldInterrupt = review.isWorking && review.id !== job.id;
    const remove = (): void =>
      askFirst("Delete this report?", `The report on ${titleOf(job)} is deleted for good.`, "Delete", () =>
        history.delete(job.id),
      );
    return html`<li>
      <div>
        <a href=${addressOf("report", job.id)} target=${wouldInterrupt ? "_blank" : "_self"}>${titleOf(job)}</a>
        <p class="hint">${moment(job.id)}</p>
      </div>
      ${job.finished ? badge(job.head.verdict) : unfinished}
      <button class="quiet small" aria-label="Delete the report on ${titleOf(job)}" @click=${remove}>Delete</button>
    </li>`;
  }

  async #find(event: Event): Promise<void> {
    this.search = (event.target as HTMLInputElement).value.trim().toLowerCase();
    this.holding = new Set(SHA256.test(this.search) ? (await history.ofFile(this.search)).map(({ job }) => job) : []);
  }
}
