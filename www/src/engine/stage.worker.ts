import { expose, transfer } from "comlink";
import type { StageName, Task } from "#core";
import type { compareVersions } from "./compare/look.ts";
import type { readVersion } from "./compare/read.ts";
import { startCore } from "./core.ts";
import { requireUnchanged } from "./fault.ts";
import type { begin } from "./media/lane.ts";
import type * as Viewer from "./media/viewer.ts";
import type { make } from "./mend/make.ts";
import { watchModelFiles } from "./models/files.ts";
import type { Stage, StageContext } from "./stage.ts";

const STAGES: Record<StageName, () => Promise<{ run: Stage }>> = {
  container: () => import("./stages/container.ts"),
  picture: () => import("./stages/picture.ts"),
  survey: () => import("./stages/survey.ts"),
  sound: () => import("./stages/sound.ts"),
  other_sound: () => import("./stages/other-sound.ts"),
  digest: () => import("./stages/digest.ts"),
  tracks: () => import("./stages/tracks.ts"),
  image: () => import("./stages/image.ts"),
  captions: () => import("./stages/captions.ts"),
  copy: () => import("./stages/copy.ts"),
  document: () => import("./stages/document.ts"),
  spelling: () => import("./stages/spelling.ts"),
  screen_spelling: () => import("./stages/spelling.ts"),
  published: () => import("./stages/published.ts"),
  copies: () => import("./stages/copies.ts"),
  fetches: () => import("./stages/fetches.ts"),
  voice: () => import("./stages/voice.ts"),
  transcript: () => import("./stages/transcript.ts"),
  screen_text: () => import("./stages/screen-text.ts"),
  lips: () => import("./stages/lips.ts"),
  vision: () => import("./stages/vision.ts"),
};

const PROGRESS_EVERY_MS = 100;
const FIRST_PARTIAL_MS = 1000;

export type StageInput = Pick<StageContext, "files" | "secrets" | "handedOn" | "sha256"> & {
  task: Task;
  wantsPartials: boolean;
};
export type StageNews =
  | { share: number; activity?: string }
  | { partial: Uint8Array }
  | { html: string; sheets: number; reply: MessagePort }
  | { handOn: Blob | undefined; reply: MessagePort }
  | { model: string; sha256: string; reply: MessagePort };

async function runStage(
  { task, files, secrets, handedOn, sha256, wantsPartials }: StageInput,
  news: MessagePort,
  isRetry: boolean,
): Promise<Uint8Array> {
  const file = files[task.asset];
  if (!file) throw new Error(`there is no asset ${task.asset}`);
  const startedAt = performance.now();
  let progressDue = 0;
  let partialDue = wantsPartials ? startedAt + FIRST_PARTIAL_MS : Infinity;
  const ask = <Answer>(question: (reply: MessagePort) => StageNews): Promise<Answer> => {
    const { port1, port2: reply } = new MessageChannel();
    news.postMessage(question(reply), [reply]);
    return new Promise((resolve) => (port1.onmessage = (event: MessageEvent<Answer>) => resolve(event.data)));
  };
  // News that nothing waits for may come after the stage's result, and be lost.
  watchModelFiles((model, digest) => ask((reply) => ({ model, sha256: digest, reply })));
  const { run } = await STAGES[task.stage]();
  const output = await run({
    file,
    files,
    secrets,
    isRetry,
    handedOn,
    sha256,
    handOn: (handOn) => ask((reply) => ({ handOn, reply })),
    params: task.params as never,
    progress(share, activity) {
      if (performance.now() < progressDue) return;
      progressDue = performance.now() + PROGRESS_EVERY_MS;
      news.postMessage({ share, activity } satisfies StageNews);
    },
    partial(snapshot) {
      const now = performance.now();
      if (now < partialDue) return;
      // Snapshots grow with the file, so they are spaced ever wider to keep their total cost linear.
      partialDue = now + Math.max(FIRST_PARTIAL_MS, (now - startedAt) / 5);
      const partial = snapshot();
      news.postMessage({ partial } satisfies StageNews, [partial.buffer]);
    },
    renderHtml: (html, sheets) => ask((reply) => ({ html, sheets, reply })),
  });
  // A read that is under way does not notice that the file has changed, and stages must all have seen the same bytes.
  await requireUnchanged(file);
  return transfer(output, [output.buffer]);
}

const viewer = (): Promise<typeof Viewer> => import("./media/viewer.ts");

// Each worker's script is bundled apart. Lanes and the player use this one, so that they load no demuxer of their own.
const api = {
  startCore,
  runStage,
  beginLane: async (...args: Parameters<typeof begin>) => (await import("./media/lane.ts")).begin(...args),
  nextBatch: async () => (await import("./media/lane.ts")).nextBatch(),
  readVersion: async (...args: Parameters<typeof readVersion>) => {
    const version = await (await import("./compare/read.ts")).readVersion(...args);
    return transfer(version, [version.print.buffer]);
  },
  compareVersions: async (...args: Parameters<typeof compareVersions>) =>
    (await import("./compare/look.ts")).compareVersions(...args),
  decodeBitmap: async (file: Blob) => (await import("./images/pixels.ts")).decodeBitmap(file),
  makeCopy: async (...args: Parameters<typeof make>) => (await import("./mend/make.ts")).make(...args),
  mainTracksOf: async (file: Blob) => (await import("./media/playback.ts")).mainTracksOf(file),
  beginFrames: async (...args: Parameters<typeof Viewer.beginFrames>) => (await viewer()).beginFrames(...args),
  beginAnimation: async (file: Blob) => (await viewer()).beginAnimation(file),
  frameAt: async (time: number, width: number) => (await viewer()).frameAt(time, width),
  beginSound: async (...args: Parameters<typeof Viewer.beginSound>) => (await viewer()).beginSound(...args),
  nextSound: async () => (await viewer()).nextSound(),
};
export type StageApi = typeof api;
expose(api);
