import { TranscriptWriter, type TranscriptOrder } from "#core";
import { speechSound } from "../models/speech-sound.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, order, isRetry, progress }: StageContext<TranscriptOrder>): Promise<Uint8Array> {
  const writer = new TranscriptWriter(order.speech);
  if (order.speech.length === 0) return writer.finish(order.model, order.language ?? "en");
  const { openRecogniser } = await import("../models/whisper.ts");
  const onProgress = (share: number): void => progress(0, `Loading the speech model, ${Math.round(share * 100)}%`);
  const recogniser = await openRecogniser(order.model, order.language ?? undefined, {
    address: order.address,
    avoidGpu: isRetry,
    onProgress,
  });
  const transcribe = async (hasEnded: boolean): Promise<void> => {
    for (let sound; (sound = writer.window(hasEnded));) writer.hear({ tokens: await recogniser.recognise(sound) });
  };
  for await (const { samples, share } of speechSound(file, order.playback)) {
    // The last window is still to be heard when the last samples arrive.
    progress(Math.min(share, 0.9), "Transcribing the speech");
    writer.push(samples);
    await transcribe(false);
  }
  await transcribe(true);
  await recogniser.close();
  return writer.finish(order.model, recogniser.language);
}
