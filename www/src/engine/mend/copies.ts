/** Makes copies, one at a time, in a worker that a cancel ends. */
import { proxy } from "comlink";
import type { MendOrder, MendOutcome } from "#core";
import { isForWantOfConnection } from "../connection.ts";
import { faultOf, isOfTheContent, requireUnchanged } from "../fault.ts";
import type { GivenFile } from "../job.ts";
import { startThread } from "../pool.ts";
import type { CopyStore, Draft } from "./store.ts";
import { together, type Made, type Workshop } from "./workshop.ts";

export interface MendProgress {
  step: "originals" | "writing" | "copies";
  /** The file that is being worked on. */
  name: string;
  /** Of this step's work on it, from 0 to 1. */
  share: number;
  activity?: string;
}

export interface Copying {
  store: CopyStore;
  signal?: AbortSignal;
  onProgress?: (progress: MendProgress) => void;
}

export interface Written {
  order: MendOrder;
  /** Absent for a further file that could not be made. */
  copy?: GivenFile;
  outcome: MendOutcome;
}

export class Copier {
  readonly #copying: Copying;
  #thread: ReturnType<typeof startThread> | undefined;

  constructor(copying: Copying) {
    this.#copying = copying;
    copying.signal?.addEventListener("abort", this.close);
  }

  /** What goes wrong with one file is in its outcome. Only a cancel, a store that fails and an original that changed reject. */
  async write(order: MendOrder, original: GivenFile, soundMovedS: number): Promise<Written> {
    const { store, signal, onProgress } = this.#copying;
    signal?.throwIfAborted();
    const progress: Workshop["progress"] = (share, activity) =>
      onProgress?.({ step: "writing", name: original.file.name, share, activity });
    progress(0, "writing the copy");
    const draft = store(original);
    const { pieces, path = order.path, outcome } = await this.#make(order, original.file, soundMovedS, draft, progress);
    signal?.throwIfAborted();
    const copy = pieces || !order.is_extra ? { ...original, file: await draft.finish(path, pieces), path } : undefined;
    // One that could never be read is copied as it is, and its report says what is wrong with it.
    if (pieces) await requireUnchanged(original.file);
    return { order, copy, outcome: together([{ left: order.left }, outcome]) };
  }

  readonly close = (): void => this.#thread?.end();

  async #make(
    order: MendOrder,
    file: File,
    soundMovedS: number,
    draft: Draft,
    progress: Workshop["progress"],
  ): Promise<Made> {
    if (order.work.on === "nothing") return { outcome: together([]) };
    let refusal: unknown;
    const add: Draft["add"] = (part, bytes) =>
      draft.add(part, bytes).catch((error: unknown) => Promise.reject((refusal = error)));
    const thread = (this.#thread ??= startThread());
    try {
      return await thread.call((api) => api.makeCopy(order, file, soundMovedS, proxy({ add, progress })));
    } catch (error) {
      this.#copying.signal?.throwIfAborted();
      if (refusal) throw refusal;
      await requireUnchanged(file);
      const text =
        isOfTheContent(error) || isForWantOfConnection(error)
          ? faultOf(error).message
          : `The copy could not be made (${(error as Error).message}).`;
      thread.end();
      return { outcome: together([{ left: [{ checks: [...new Set(order.tasks.map(({ check }) => check))], text }] }]) };
    } finally {
      // Decoders and encoders go with their worker.
      if (order.work.on === "media") thread.end();
      if (thread.hasEnded) this.#thread = undefined;
    }
  }
}
