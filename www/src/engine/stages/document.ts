import { jsonDocument, pdfDocument, type DocumentOrder } from "#core";
import { StageFault } from "../fault.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, order, progress }: StageContext<DocumentOrder>): Promise<Uint8Array> {
  if (order.refusal) throw new StageFault(order.refusal.kind, order.refusal.message);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!order.is_pdf) return jsonDocument(bytes);
  const { readPdf } = await import("../media/pdf.ts");
  return pdfDocument({ runs: await readPdf(bytes, order.max_pages, progress) });
}
