/** The button on a finding that can be mended. */
import { html, nothing, type TemplateResult } from "lit";
import type { Item } from "../state/items.ts";
import { review } from "../state/review.ts";
import { showMending } from "./dialog.ts";

/** Only a job whose files are at hand can be mended. */
export function mendButton({ asset, row, finding }: Item): TemplateResult | typeof nothing {
  const { engine, isWorking } = review;
  if (!engine || finding.waiver) return nothing;
  if (!finding.mend) {
    return finding.not_mendable
      ? html`<span class="hint">Cannot be mended here. ${finding.not_mendable}</span>`
      : nothing;
  }
  const open = async (): Promise<void> => {
    await review.job?.unaskedDeep.giveWay();
    const deliverable = review.report?.deliverables?.find(({ assets }) => assets.includes(asset));
    showMending(engine, deliverable?.assets ?? [asset], row.check);
  };
  return html`<button
    class="small"
    ?disabled=${isWorking}
    title=${isWorking ? "It can be mended once the check has finished" : "Writes a copy with this put right"}
    @click=${open}
  >
    Mend…
  </button>`;
}
