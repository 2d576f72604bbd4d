import { type CaptionsParams, noCaptions } from "#core";
import type { StageContext } from "../stage.ts";

export async function run({ file, params }: StageContext<CaptionsParams>): Promise<Uint8Array> {
  if ("tracks" in params && params.tracks.length === 0) return noCaptions();
  const [{ readCaptions }, { startExtra }] = await Promise.all([import("#extra"), import("../extra.ts")]);
  await startExtra();
  return readCaptions(file, params);
}
