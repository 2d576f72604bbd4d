import { ImageFile, ScreenReader, type ScreenTextParams, type VideoParams } from "#extra";
import { roomIn, startExtra } from "../extra.ts";
import { StageFault } from "../fault.ts";
import { readyFrames } from "../images/frames.ts";
import { renderTo } from "../media/browser-frame.ts";
import { formatOf } from "../media/pixels.ts";
import { findModelFile, modelFile, type ModelSource } from "../models/files.ts";
import { Tensor, openSession, type InferenceSession } from "../models/runtime.ts";
import type { StageContext } from "../stage.ts";

/** PaddlePaddle's own files, and RapidOCR's conversion of them, whose recogniser holds its list of characters. */
const FOLDER = "ocr";
const FALLBACK_FOLDER = "ocr-rapid";

export async function run({
  file,
  params,
  isRetry,
  progress,
  partial,
}: StageContext<ScreenTextParams>): Promise<Uint8Array> {
  await startExtra();
  const onProgress = (share: number): void => progress(0, `Loading the text reader: ${Math.round(share * 100)}%`);
  const source = { title: "reading text", address: params.address, gpu: true, avoidGpu: isRetry, onProgress };
  const files = await modelFiles(source);
  const reader = new ScreenReader(params, files.settings ?? files.recogniser, !files.settings);
  const detector = await openSession(files.detector, source);
  const recogniser = await openSession(files.recogniser, source);
  try {
    for await (const time of params.video ? showVideo(reader, file, params.video) : showImage(reader, file)) {
      for (let request = reader.request(); request; request = reader.request()) {
        const [model, shape] = [request.isLine ? recogniser : detector, [1, 3, request.height, request.width]];
        reader.answer(await infer(model, new Tensor("float32", request.intoValues(), shape)));
      }
      progress(time / params.span.end, "Reading the text on screen");
      partial(() => reader.output());
    }
    return reader.output();
  } finally {
    reader.free();
    await detector.release();
    await recogniser.release();
  }
}

type ModelBytes = Uint8Array<ArrayBuffer>;

async function modelFiles(
  source: ModelSource,
): Promise<{ detector: ModelBytes; recogniser: ModelBytes; settings?: ModelBytes }> {
  const own = await findModelFile(`${FOLDER}/det.onnx`, source);
  const fallback = own ? undefined : await findModelFile(`${FALLBACK_FOLDER}/det.onnx`, source);
  const folder = fallback ? FALLBACK_FOLDER : FOLDER;
  return {
    detector: own ?? fallback ?? (await modelFile(`${FOLDER}/det.onnx`, source)),
    recogniser: await modelFile(`${folder}/rec.onnx`, source),
    settings: fallback ? undefined : await findModelFile(`${folder}/rec.yml`, source),
  };
}

async function infer(model: InferenceSession, input: Tensor): Promise<Float32Array> {
  const [output] = Object.values(await model.run({ [model.inputNames[0] ?? ""]: input }));
  if (output?.data instanceof Float32Array) return output.data;
  throw new StageFault("unsupported", "The model for reading text is not a PP-OCR model.");
}

/** Gives the reader each frame that it asks for, and yields its time. */
async function* showVideo(reader: ScreenReader, file: File, video: VideoParams): AsyncGenerator<number> {
  const cursor = await (await import("../media/frame-cursor.ts")).FrameCursor.open(file, video.playback);
  const room = roomIn(reader);
  try {
    for (let time = reader.nextTime(); time !== undefined; time = reader.nextTime()) {
      const frame = (await cursor.frameAt(time)) ?? (await cursor.frameAt((time = reader.spareTime())));
      // Contrast is judged as an ordinary screen shows it.
      const pixels = frame && (video.transfer === "sdr" ? await frame.copyTo(room) : renderTo(frame, room));
      if (pixels) reader.see(formatOf(pixels, video), pixels.hasAlpha);
      else reader.miss();
      yield time;
    }
  } finally {
    await cursor.close();
  }
}

async function* showImage(reader: ScreenReader, file: File): AsyncGenerator<number> {
  const image = new ImageFile(file);
  try {
    for (const frames = readyFrames(image, file); !(await frames.next()).done;) yield reader.nextImageFrame(image);
  } finally {
    image.free();
  }
}
