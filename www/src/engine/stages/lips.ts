import { LipWatcher, type LipsParams } from "#extra";
import { roomIn, startExtra } from "../extra.ts";
import { formatOf } from "../media/pixels.ts";
import { durationOf } from "../media/playback.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, params, progress }: StageContext<LipsParams>): Promise<Uint8Array> {
  await startExtra();
  if (params.takes.length === 0) return LipWatcher.nothingSeen();
  const { playback } = params.video;
  const onProgress = (share: number): void => progress(0, `Loading the face models, ${Math.round(share * 100)}%`);
  const models = await (await import("../models/faces.ts")).openFaceModels({ address: params.address, onProgress });
  const cursor = await (await import("../media/frame-cursor.ts")).FrameCursor.open(file, playback);
  try {
    const keyFrames: number[] = [];
    for (const time of LipWatcher.seekPoints(params)) keyFrames.push((await cursor.keyFrameAt(time)) ?? 0);
    const watcher = new LipWatcher(params, Float64Array.from(keyFrames));
    const room = roomIn(watcher);
    for (let time = watcher.nextTime(); time !== undefined; time = watcher.nextTime()) {
      const frame = await cursor.frameAt(time);
      if (frame) watcher.see(formatOf(await frame.copyTo(room), params.video));
      else watcher.miss();
      for (let request = watcher.request(); request; request = watcher.request()) {
        const [model, side] = [request.isSearch ? models.detector : models.mesh, request.side];
        watcher.answer(...(await model(request.intoValues(), side)));
      }
      progress(time / durationOf(playback), "Watching the lips");
    }
    return watcher.finish();
  } finally {
    models.close();
    await cursor.close();
  }
}
