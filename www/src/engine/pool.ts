import { transfer } from "comlink";
import type { Phase, StageName, Task } from "#core";
import { faultOf } from "./fault.ts";
import type { StageApi, StageInput, StageNews } from "./stage.worker.ts";
import { Thread } from "./thread.ts";

/** Wasm memory never shrinks, so idle workers are ended to give theirs back. */
const IDLE_MS = 10_000;
/** A worker that has run one of these keeps hundreds of megabytes, which only the same stage would use again. */
const LARGE_STAGES: StageName[] = ["transcript", "screen_text"];

export interface Run {
  input: StageInput;
  /** Lower runs first. */
  rank: number;
  signal: AbortSignal;
  onStart(): void;
  onNews(news: StageNews): void;
}

/** Runs stages in at most `size` workers at a time. */
class Pool {
  readonly #idle: { thread: Thread<StageApi>; stage: StageName }[] = [];
  readonly #queue: { rank: number; admit(): void }[] = [];
  #free: number;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(size: number) {
    this.#free = size;
  }

  async run(run: Run): Promise<Uint8Array> {
    await this.#admission(run);
    try {
      run.onStart();
      // Loading a model is when a check needs the most memory.
      if (LARGE_STAGES.includes(run.input.task.stage)) signalPool.endIdle();
      return await this.#attempt(run, this.#threadFor(run.input.task.stage)).catch((error: unknown) => {
        // A crash may be the worker's own, such as memory that earlier files used up, so a fresh one has a try.
        if (faultOf(error).kind !== "internal") throw error;
        return this.#attempt(run, startThread(), true);
      });
    } finally {
      this.#release();
    }
  }

  endIdle(): void {
    this.#idle.splice(0).forEach(({ thread }) => thread.end());
  }

  #admission({ rank, signal }: Run): Promise<void> {
    signal.throwIfAborted();
    if (this.#free > 0) {
      this.#free--;
      return Promise.resolve();
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#queue.splice(this.#queue.indexOf(place), 1);
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener("abort", leave);
        resolve();
      };
      const place = { rank, admit };
      signal.addEventListener("abort", leave, { once: true });
      this.#queue.splice(this.#queue.findLastIndex((other) => other.rank <= rank) + 1, 0, place);
    });
  }

  #release(): void {
    const next = this.#queue.shift();
    if (next) next.admit();
    else this.#free++;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.endIdle(), IDLE_MS);
  }

  #threadFor(stage: StageName): Thread<StageApi> {
    // The worker that last ran this stage or, at -1, the latest to fall idle.
    const place = this.#idle.findLastIndex((idle) => idle.stage === stage);
    const [last] = this.#idle.splice(place, 1);
    if (last && (last.stage === stage || !LARGE_STAGES.includes(last.stage))) return last.thread;
    last?.thread.end();
    return startThread();
  }

  async #attempt({ input, signal, onNews }: Run, thread: Thread<StageApi>, isRetry = false): Promise<Uint8Array> {
    const { port1: inbox, port2: outbox } = new MessageChannel();
    inbox.onmessage = (event: MessageEvent<StageNews>) => onNews(event.data);
    const cancel = (): void => thread.end();
    signal.addEventListener("abort", cancel);
    try {
      signal.throwIfAborted();
      const output = await thread.call((api) => api.runStage(input, transfer(outbox, [outbox]), isRetry));
      this.#idle.push({ thread, stage: input.task.stage });
      return output;
    } catch (error) {
      // A stage that threw may have left decoders open, or the core in a broken state.
      thread.end();
      throw error;
    } finally {
      signal.removeEventListener("abort", cancel);
      inbox.close();
    }
  }
}

const { hardwareConcurrency: cores, deviceMemory: gigabytes = 8 } = navigator as Navigator & { deviceMemory?: number };
/** A model's worker takes up to half a gigabyte, and they may have a quarter of the memory between them. */
const GIGABYTES_A_MODEL = 2;
// A file's picture, sound and digest are read side by side, so even a small computer gets three workers.
const signalPool = new Pool(Math.min(8, Math.max(3, cores)));
const POOLS: Record<Phase, Pool> = {
  open: signalPool,
  signal: signalPool,
  // Models have workers of their own, so that no signal report waits for one. Each model runs on one core.
  deep: new Pool(Math.max(1, Math.min(cores, Math.floor(gigabytes / GIGABYTES_A_MODEL)))),
  // A judge on the user's own computer answers one request at a time.
  review: new Pool(1),
};

// One worker holds the dictionaries, so that a batch reads each once.
const spellingPool = new Pool(1);

export function poolFor({ phase, stage }: Task): Pool {
  return stage === "spelling" || stage === "screen_spelling" ? spellingPool : POOLS[phase];
}

export function startThread(): Thread<StageApi> {
  return new Thread(new Worker(new URL("./stage.worker.ts", import.meta.url), { type: "module" }));
}
