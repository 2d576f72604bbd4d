import { expose } from "comlink";
import { mainTracks } from "#core";
import { startCore } from "../core.ts";
import { readContainer } from "./demux.ts";

const api = { startCore, read: async (file: Blob) => mainTracks(await readContainer(file)) };
export type PlaybackApi = typeof api;
expose(api);
