import { VoiceListener, type VoiceOrder } from "#core";
import { openVoiceDetector } from "../models/silero.ts";
import { speechSound } from "../models/speech-sound.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, order, progress }: StageContext<VoiceOrder>): Promise<Uint8Array> {
  const onProgress = (share: number): void => progress(0, `Loading the voice detector, ${Math.round(share * 100)}%`);
  const detector = await openVoiceDetector({ address: order.address, onProgress });
  const listener = new VoiceListener(order.bands, order.pitch);
  for await (const { samples, share } of speechSound(file, order.playback)) {
    for await (const probabilities of detector.detect(listener.push(samples))) listener.detected(probabilities);
    progress(share, "Listening for speech");
  }
  await detector.close();
  return listener.finish();
}
