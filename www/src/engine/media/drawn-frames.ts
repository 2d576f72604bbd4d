/** Single frames, as a player shows them. It needs the core, so it runs in a worker. */
import type { Aperture, MainPicture } from "#core";
import { newCanvas } from "../canvas.ts";
import type { Frame } from "./backend.ts";
import { FrameCursor } from "./frame-cursor.ts";
import type { Cursor } from "./frames.ts";

export async function openDrawnFrames(file: Blob, picture: MainPicture): Promise<Cursor> {
  const cursor = await FrameCursor.open(file, picture.playback);
  return {
    async frameAt(time, width) {
      const frame = await cursor.frameAt(time);
      return frame && draw(frame, picture, width);
    },
    close: () => cursor.close(),
  };
}

function draw(frame: Frame, picture: MainPicture, wanted: number): OffscreenCanvas {
  const { rotation, flip, aperture } = picture;
  const context = newCanvas(wanted, (wanted * picture.height) / picture.width, { alpha: false });
  const { width, height } = context.canvas;
  const [across, down] = rotation % 180 === 90 ? [height, width] : [width, height];
  const image = frame.toVideoFrame();
  context.translate(width / 2, height / 2);
  context.scale(flip ? -1 : 1, 1);
  context.rotate((rotation * Math.PI) / 180);
  context.drawImage(image, ...shownPart(image, aperture), -across / 2, -down / 2, across, down);
  context.resetTransform();
  image.close();
  return context.canvas;
}

/** In the frame's display size, which a canvas counts in. As the core does, it crops only a frame of the stored size. */
function shownPart(image: VideoFrame, aperture: Aperture | null): [number, number, number, number] {
  const { displayWidth, displayHeight, visibleRect } = image;
  if (!aperture || aperture.stored_width !== visibleRect?.width || aperture.stored_height !== visibleRect.height) {
    return [0, 0, displayWidth, displayHeight];
  }
  const [x, y] = [displayWidth / visibleRect.width, displayHeight / visibleRect.height];
  return [aperture.left * x, aperture.top * y, aperture.width * x, aperture.height * y];
}
