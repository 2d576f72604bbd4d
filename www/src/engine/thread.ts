import { wrap, type Remote } from "comlink";
import { coreModule } from "./core.ts";
import { takeLock } from "./lock.ts";

export interface CoreApi {
  startCore(module: WebAssembly.Module, lifeline?: string): Promise<void>;
}

/** A worker that runs the core. Its calls reject, rather than hang, when it crashes or is ended. */
export class Thread<Api extends CoreApi> {
  readonly #worker: Worker;
  readonly #api: Remote<Api>;
  readonly #started: Promise<void>;
  readonly #calls = new Set<(reason: unknown) => void>();
  #ending: { reason: unknown } | undefined;

  constructor(worker: Worker) {
    this.#worker = worker;
    this.#api = wrap<Api>(worker);
    this.#started = this.#start().catch((error: unknown) => this.end(error));
    worker.addEventListener("error", (event) => this.end(new Error(event.message || "a worker could not be loaded")));
  }

  async #start(): Promise<void> {
    // A worker that the browser kills fires no event, but its locks come free.
    const lifeline = `vera-worker-${Math.random()}`;
    await (this.#api as Remote<CoreApi>).startCore(await coreModule(), lifeline);
    void takeLock(lifeline).then((release) => {
      release?.();
      if (release) this.end(new Error("a worker died"));
    });
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  call<T>(use: (api: Remote<Api>) => Promise<T>): Promise<T> {
    if (this.#ending) return Promise.reject(this.#ending.reason);
    return new Promise((resolve, reject) => {
      this.#calls.add(reject);
      this.#started
        .then(() => use(this.#api))
        .then(resolve, reject)
        .finally(() => this.#calls.delete(reject));
    });
  }

  end(reason: unknown = new DOMException("The worker was ended.", "AbortError")): void {
    this.#ending ??= { reason };
    this.#worker.terminate();
    for (const reject of this.#calls) reject(reason);
  }
}
