import type { Phase, StageName, Task } from "#core";

export type AssetState = "queued" | "running" | "done" | "cancelled";

export interface AssetProgress {
  /** The asset's index in the job and in its report. */
  asset: number;
  state: AssetState;
  phase: Phase;
  /** How much of this phase is done, from 0 to 1. */
  share: number;
  /** An estimate for this phase, once there is enough to go on. */
  secondsLeft?: number;
  /** What is going on, where that is not plain, such as a model loading. */
  activity?: string;
}

/** Rough costs against the other stages of a phase, so that the bar moves evenly. The rest count 1. */
const WEIGHTS: Partial<Record<StageName, number>> = { picture: 30, sound: 3, transcript: 10, screen_text: 10 };
const ESTIMATE_AFTER_MS = 500;

/** One asset's progress through the stages of its present phase. */
export class ProgressTracker {
  readonly #shares = new Map<StageName, number>();
  #phase: Phase = "open";
  #startedAt: number | undefined;
  #activity: string | undefined;

  constructor(readonly asset: number) {}

  issue({ phase, stage }: Task): void {
    if (phase !== this.#phase) this.reset();
    this.#phase = phase;
    this.#shares.set(stage, 0);
  }

  reset(): void {
    this.#shares.clear();
    this.#startedAt = this.#activity = undefined;
  }

  advance({ stage }: Task, share: number, activity?: string): void {
    this.#startedAt ??= performance.now();
    this.#shares.set(stage, Math.min(1, Math.max(0, share)) || 0);
    this.#activity = activity;
  }

  working(): AssetProgress {
    const { asset } = this;
    if (this.#startedAt === undefined) return { asset, state: "queued", phase: this.#phase, share: 0 };
    let [done, total] = [0, 0];
    for (const [stage, share] of this.#shares) {
      done += share * (WEIGHTS[stage] ?? 1);
      total += WEIGHTS[stage] ?? 1;
    }
    const elapsedMs = performance.now() - this.#startedAt;
    const secondsLeft = elapsedMs > ESTIMATE_AFTER_MS && done > 0 ? (elapsedMs / 1000) * (total / done - 1) : undefined;
    return { asset, state: "running", phase: this.#phase, share: done / total, secondsLeft, activity: this.#activity };
  }

  ended(state: "done" | "cancelled"): AssetProgress {
    return { asset: this.asset, state, phase: this.#phase, share: 1 };
  }
}
