import { readContainer } from "../media/demux.ts";
import type { StageContext } from "../stage.ts";

export function run({ file }: StageContext): Promise<Uint8Array> {
  return readContainer(file);
}
