import { SpeechSound, type SoundRoute } from "#extra";
import { programmeBlocks, routeDuration } from "../media/programme.ts";

const BATCH_S = 8;
const BATCH_BYTES = BATCH_S * 16_000 * Float32Array.BYTES_PER_ELEMENT;

/**
 * The programme in batches of 16 kHz mono from time zero, each with the share of it that has been read.
 * Damage comes as silence, and is for the sound stage to report, which meets the same.
 */
export async function* speechSound(
  file: Blob,
  route: SoundRoute,
): AsyncGenerator<{ samples: Float32Array; share: number }> {
  const duration = routeDuration(route);
  let sound: SpeechSound | undefined;
  try {
    for await (const { sampleRate, channels, start, planar } of programmeBlocks(file, route)) {
      sound ??= new SpeechSound(sampleRate, channels, start);
      if (sound.push(planar) >= BATCH_S) yield { samples: sound.take(), share: start / duration };
    }
    if (sound) yield { samples: sound.take(), share: 1 };
  } finally {
    sound?.free();
  }
}

/** The same samples, as the voice stage handed them on. Nothing, if it did not, or the browser has dropped them. */
export async function keptSound(kept?: Blob): Promise<AsyncGenerator<{ samples: Float32Array }> | undefined> {
  if (
    !kept ||
    !(await kept
      .slice(-1)
      .arrayBuffer()
      .catch(() => undefined))
  )
    return undefined;
  return (async function* () {
    for (let start = 0; start < kept.size; start += BATCH_BYTES) {
      yield { samples: new Float32Array(await kept.slice(start, start + BATCH_BYTES).arrayBuffer()) };
    }
  })();
}
