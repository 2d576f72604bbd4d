import type { ExportFormat, Report, Still } from "#core";
import { FrameReader } from "./frame-reader.ts";
import { dataUrl } from "./gate/render.ts";
import { callCore } from "./judge.ts";

export type { ExportFormat };

const STILL_WIDTH = 416;

/** The report as a file to save. An HTML report takes its pictures from `files`, which are in the assets' order. */
export async function exportReport(
  report: Report,
  format: ExportFormat,
  files: readonly (File | undefined)[] = [],
): Promise<File> {
  const json = JSON.stringify(report);
  const stills = format === "html" ? await takeStills(report, await callCore("stillsWanted", json), files) : [];
  const { name, media_type, text } = await callCore("exportReport", json, format, stills);
  return new File([text], name, { type: media_type });
}

async function takeStills(report: Report, stills: Still[], files: readonly (File | undefined)[]): Promise<Still[]> {
  for (const [index, asset] of report.assets.entries()) {
    const file = files[index];
    if (!file) continue;
    const reader = new FrameReader(file, asset);
    for (const still of stills.filter((still) => still.asset === index)) {
      const frame = await reader.frameAt(still.time, STILL_WIDTH);
      if (frame) still.jpeg = await base64(await frame.convertToBlob({ type: "image/jpeg", quality: 0.75 }));
    }
    reader.close();
  }
  return stills;
}

async function base64(blob: Blob): Promise<string> {
  const url = await dataUrl(blob);
  return url.slice(url.indexOf(",") + 1);
}
