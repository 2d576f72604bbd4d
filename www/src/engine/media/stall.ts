/** Notices a decoder that has stopped answering, and closes it. */

const LOOK_EVERY_MS = 1000;

/** One timer serves every wait, since a timer for each sample would cost more than a sound's decoding. */
export class StallWatch {
  readonly #stopper = new AbortController();
  readonly #timer = setInterval(() => this.#look(), LOOK_EVERY_MS);
  #wait: { leftMs: number; reject(reason: unknown): void } | undefined;

  get ended(): AbortSignal {
    return this.#stopper.signal;
  }

  within<T>(ms: number, work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#wait = { leftMs: ms, reject };
      work.then(resolve, reject);
    });
  }

  end(): void {
    clearInterval(this.#timer);
    this.#stopper.abort();
  }

  #look(): void {
    // Rejecting a wait that is already over does nothing.
    if (this.#wait && (this.#wait.leftMs -= LOOK_EVERY_MS) <= 0) {
      this.#wait.reject(new DOMException("The decoder stalled.", "TimeoutError"));
    }
  }
}

/** A generator that wraps these samples cannot be ended while it waits for one, so they are ended directly. */
export function until<Samples extends AsyncGenerator<unknown, void>>(stop: AbortSignal, samples: Samples): Samples {
  stop.addEventListener("abort", () => void samples.return());
  return samples;
}
