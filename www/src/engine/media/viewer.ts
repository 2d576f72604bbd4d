/** A worker's side of showing and playing a file on the page. Each worker serves one picture, or one run of sound. */
import { transfer } from "comlink";
import { EditList, type MainPicture, type Playback } from "#core";
import { AnimationCursor } from "../images/animation-cursor.ts";
import { audioBlocks, type AudioBlock } from "./audio.ts";
import { openDrawnFrames } from "./drawn-frames.ts";
import type { Cursor } from "./frames.ts";

const BATCH_S = 0.5;

let cursor: Cursor | undefined;
let sound: AsyncGenerator<AudioBlock> | undefined;

export async function beginFrames(file: Blob, picture: MainPicture): Promise<void> {
  cursor = await openDrawnFrames(file, picture);
}

export function beginAnimation(file: Blob): void {
  cursor = new AnimationCursor(file);
}

export async function frameAt(time: number, width: number): Promise<ImageBitmap | undefined> {
  const bitmap = (await cursor?.frameAt(time, width))?.transferToImageBitmap();
  return bitmap && transfer(bitmap, [bitmap]);
}

export function beginSound(file: Blob, playback: Playback, from: number): void {
  const editList = new EditList(playback);
  sound = audioBlocks(file, editList.playedFrom(from));
  editList.free();
}

/** Empty when the sound has ended. */
export async function nextSound(): Promise<AudioBlock[]> {
  const blocks: AudioBlock[] = [];
  while (sound && (blocks.at(-1)?.start ?? 0) - (blocks[0]?.start ?? 0) < BATCH_S) {
    const next = await sound.next();
    if (next.done) break;
    blocks.push(next.value);
  }
  return transfer(
    blocks,
    blocks.map(({ planar }) => planar.buffer),
  );
}
