import { TranscriptWriter, type Recognition, type TranscriptParams } from "#extra";
import { startExtra } from "../extra.ts";
import { faultOf } from "../fault.ts";
import type { Recogniser } from "../models/recogniser.ts";
import { keptSound, speechSound } from "../models/speech-sound.ts";
import type { StageContext } from "../stage.ts";

export async function run(context: StageContext<TranscriptParams>): Promise<Uint8Array> {
  await startExtra();
  const { file, params, handedOn, isRetry, progress } = context;
  const writer = new TranscriptWriter(params.speech, params.language);
  if (params.speech.spans.length === 0) return writer.finish();
  const { openRecogniser } = await import("../models/whisper.ts");

  // One model is open at a time, for their memory.
  let open: { name: string; recogniser: Recogniser } | undefined;
  const modelFor = async (language?: string): Promise<Recogniser> => {
    const name = language === "en" ? params.english_model : params.multilingual_model;
    if (open?.name === name) return open.recogniser;
    await open?.recogniser.close();
    open = undefined;
    const onProgress = (share: number): void =>
      progress(writer.shareDone(), `Loading the speech model, ${Math.round(share * 100)}%`);
    open = { name, recogniser: await openRecogniser(name, { address: params.address, avoidGpu: isRetry, onProgress }) };
    return open.recogniser;
  };
  const languageOf = async (sound: Float32Array): Promise<string> =>
    writer.tellLanguage({ shares: await (await modelFor()).languages(sound) });
  // Unclear English is still worth having where the second model is not to be had.
  const keepLanguage = (error: unknown): string => {
    if (faultOf(error).kind === "internal") throw error;
    return writer.tellLanguage({ shares: [] });
  };
  const wordsIn = async (sound: Float32Array, language: string): Promise<Recognition> => {
    const recogniser = await modelFor(language);
    progress(writer.shareDone(), "Transcribing the speech");
    return recogniser.recognise(sound, language);
  };
  const transcribe = async (hasEnded: boolean): Promise<void> => {
    for (let sound; (sound = writer.window(hasEnded));) {
      const taken = writer.language() ?? (await languageOf(sound));
      const heard = await wordsIn(sound, taken);
      const told = writer.doubtsLanguage(heard) ? await languageOf(sound).catch(keepLanguage) : taken;
      writer.hear(told === taken ? heard : await wordsIn(sound, told));
    }
  };

  for await (const { samples } of (await keptSound(handedOn)) ?? speechSound(file, params.route)) {
    writer.push(samples);
    await transcribe(false);
  }
  await transcribe(true);
  await open?.recogniser.close();
  return writer.finish();
}
