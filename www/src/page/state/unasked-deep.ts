/**
 * The deep check that the page starts by itself, behind an answer that stays on screen. Nobody asked for it, so it gives
 * way to whatever is asked for, and it does not hold a job back for what it could not check.
 */
import type { AssetReport, Report } from "#core";
import type { Job } from "../../engine/job.ts";
import { hasPicture } from "./stills.ts";

export function isUnheard({ facts, transcript }: AssetReport): boolean {
  return Boolean(facts.audio_codec) && !transcript?.length;
}

export function isUnread(asset: AssetReport): boolean {
  return hasPicture(asset) && !asset.coverage.frames_read_for_text && !asset.screen_text?.length;
}

function openRows({ assets }: Report): number {
  const rows = assets.flatMap(({ rows }) => rows);
  return rows.filter(({ required, result }) => required && (result === "not_run" || result === "uncertain")).length;
}

export class UnaskedDeep {
  /** It does not start again once it is declined, or has ended with something unchecked. */
  state: "waiting" | "running" | "unfinished" | "declined" = "waiting";
  readonly #changed: () => void;
  #stop = new AbortController();
  #ending: Promise<unknown> = Promise.resolve();

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Measures all that a deep check needs, and tells whether its report should take the place of `first`. */
  async run(engine: Job, first: Report): Promise<boolean> {
    if (this.state !== "waiting" || !first.assets.some((asset) => isUnheard(asset) || isUnread(asset))) return false;
    const { signal } = (this.#stop = new AbortController());
    this.#become("running");
    const isWanted = (deep: Report): boolean =>
      openRows(deep) <= openRows(first) || (deep.verdict === "fail" && first.verdict !== "fail");
    const trying = engine.tryOut({ ...engine.options, deep: true }, isWanted, signal).catch(() => false);
    this.#ending = trying;
    const isTaken = await trying;
    if (!signal.aborted) this.#become(isTaken ? "waiting" : "unfinished");
    return isTaken;
  }

  /** Stops it until the job's next result, and waits until the engine is free. */
  async giveWay(): Promise<void> {
    this.#stop.abort();
    if (this.state === "running") this.#become("waiting");
    await this.#ending;
  }

  decline(): Promise<void> {
    this.#become("declined");
    return this.giveWay();
  }

  #become(state: UnaskedDeep["state"]): void {
    this.state = state;
    this.#changed();
  }
}
