import { VoiceListener, type VoiceParams } from "#extra";
import { startExtra } from "../extra.ts";
import { MOST_HANDOVER_BYTES } from "../handover.ts";
import { openVoiceDetector } from "../models/silero.ts";
import { speechSound } from "../models/speech-sound.ts";
import type { StageContext } from "../stage.ts";

export async function run({ file, params, progress, handOn }: StageContext<VoiceParams>): Promise<Uint8Array> {
  await startExtra();
  const onProgress = (share: number): void => progress(0, `Loading the voice detector, ${Math.round(share * 100)}%`);
  const detector = await openVoiceDetector({ address: params.address, onProgress });
  const listener = new VoiceListener(params.bands, params.pitch);
  // The transcript is spared decoding the sound again.
  let [parts, bytes]: [Blob[], number] = [[], 0];
  for await (const { samples, share } of speechSound(file, params.route)) {
    bytes += samples.byteLength;
    if (bytes <= MOST_HANDOVER_BYTES) parts.push(new Blob([samples as Float32Array<ArrayBuffer>]));
    else parts = [];
    for await (const probabilities of detector.detect(listener.push(samples))) listener.detected(probabilities);
    progress(share, "Listening for speech");
  }
  await detector.close();
  await handOn(parts.length > 0 ? new Blob(parts) : undefined);
  return listener.finish();
}
