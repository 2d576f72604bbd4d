import { Dictionaries, type SpellingParams } from "#extra";
import { startExtra } from "../extra.ts";
import type { StageContext } from "../stage.ts";

/** From scripts/lib/dictionaries.js. */
const ADDRESSES = import.meta.glob<string>("../../../../pkg/dictionary-*.json", {
  query: "?url",
  import: "default",
  eager: true,
});

/** They stay for as long as the worker does, so a batch reads each once. */
let dictionaries: Dictionaries | undefined;

export async function run({ params, progress }: StageContext<SpellingParams>): Promise<Uint8Array> {
  await startExtra();
  dictionaries ??= new Dictionaries();
  for (;;) {
    const output = dictionaries.lookUp(params);
    if (output) return output;
    progress(0, "Loading a dictionary");
    dictionaries.supply(await download(dictionaries.wanted).catch(() => new Uint8Array()));
  }
}

async function download(language: string): Promise<Uint8Array> {
  const address = ADDRESSES[`../../../../pkg/dictionary-${language}.json`];
  return new Uint8Array(address ? await (await fetch(address)).arrayBuffer() : []);
}
