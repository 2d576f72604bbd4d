/** Silero's voice detector, which remembers what it has heard from one call to the next. */
import { VoiceListener } from "#extra";
import type { ModelSource } from "./files.ts";
import { Tensor, openSession } from "./runtime.ts";

const MODEL = "silero/silero_vad_16k_sequence.onnx";
const STATE_SHAPE = [1, 1, 128];
/** The runtime's memory grows with the frames of one run, and never shrinks. */
const MOST_FRAMES = 512;

export interface VoiceDetector {
  /** The probability of speech in each frame, some at a time. */
  detect(frames: Float32Array): AsyncGenerator<Float32Array>;
  close(): Promise<void>;
}

export async function openVoiceDetector(source: Omit<ModelSource, "title">): Promise<VoiceDetector> {
  const session = await openSession(MODEL, { ...source, title: "voice detection" });
  const width = VoiceListener.frameWidth();
  const blank = (): Tensor => new Tensor("float32", new Float32Array(128), STATE_SHAPE);
  let state = { h: blank(), c: blank() };
  return {
    async *detect(frames) {
      for (let start = 0; start < frames.length; start += MOST_FRAMES * width) {
        const batch = frames.subarray(start, start + MOST_FRAMES * width);
        const input = new Tensor("float32", batch, [batch.length / width, width]);
        const outputs = await session.run({ input, ...state });
        const [probabilities, h, c] = session.outputNames.map((name) => outputs[name]) as [Tensor, Tensor, Tensor];
        state = { h, c };
        yield probabilities.data as Float32Array;
      }
    },
    close: () => session.release(),
  };
}
