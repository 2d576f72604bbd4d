/** Which tracks a player plays, and when, for code that has a file but no order from the core. */
import { mainTracks, type MainTracks } from "#core";
import { coreModule, startCore } from "../core.ts";
import { Thread } from "../thread.ts";
import { readContainer } from "./demux.ts";
import type { PlaybackApi } from "./playback.worker.ts";

const known = new WeakMap<Blob, Promise<MainTracks>>();

/** Works on the page too. Rejects with a `StageFault` for a file that cannot be read. */
export function mainTracksOf(file: Blob): Promise<MainTracks> {
  const tracks = known.get(file) ?? ("FileReaderSync" in globalThis ? readHere(file) : readInWorker(file));
  known.set(file, tracks);
  return tracks;
}

async function readHere(file: Blob): Promise<MainTracks> {
  await startCore(await coreModule());
  return mainTracks(await readContainer(file));
}

function readInWorker(file: Blob): Promise<MainTracks> {
  const worker = new Worker(new URL("./playback.worker.ts", import.meta.url), { type: "module" });
  const thread = new Thread<PlaybackApi>(worker);
  return thread.call((api) => api.read(file)).finally(() => thread.end());
}
