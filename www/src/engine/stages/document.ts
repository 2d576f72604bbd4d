import { jsonDocument, pdfDocument, type DocumentParams } from "#extra";
import { startExtra } from "../extra.ts";
import { StageFault } from "../fault.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, params, progress }: StageContext<DocumentParams>): Promise<Uint8Array> {
  await startExtra();
  if (params.refusal) throw new StageFault(params.refusal.kind, params.refusal.message);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!params.is_pdf) return jsonDocument(bytes);
  const { readPdf } = await import("../media/pdf.ts");
  return pdfDocument({ runs: await readPdf(bytes, params.max_pages, progress) });
}
