import type { AssetProgress } from "../src/engine/index.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** A log gets a line now and then, where a terminal gets a moving bar. */
const LOG_EVERY_MS = 10_000;
const PHASES = { open: "opening", signal: "checking", deep: "listening and reading", review: "asking the judge" };

/** Progress, on standard error. */
export class ProgressBar {
  readonly #names: string[];
  readonly #assets = new Map<number, AssetProgress>();
  readonly #isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  #drawnAt = this.#isTerminal ? -Infinity : performance.now();

  constructor(names: string[]) {
    this.#names = names;
  }

  update(progress: AssetProgress): void {
    this.#assets.set(progress.asset, progress);
    if (
      progress.state !== "running" ||
      performance.now() - this.#drawnAt < (this.#isTerminal ? REDRAW_MS : LOG_EVERY_MS)
    )
      return;
    this.#drawnAt = performance.now();
    const all = [...this.#assets.values()];
    const current = all.find(({ state }) => state === "running") ?? progress;
    const finished = all.filter(({ state }) => state === "done").length;
    const filled = Math.round(current.share * BAR_WIDTH);
    const line = [
      this.#isTerminal && "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled),
      `${Math.floor(current.share * 100)}%`,
      current.secondsLeft !== undefined && `${Math.ceil(current.secondsLeft)} s left`,
      this.#names.length > 1 && `${finished} of ${this.#names.length} files done`,
      `${current.activity ?? PHASES[current.phase]}: ${this.#names[current.asset]?.replace(/\p{Cc}/gu, " ")}`,
    ]
      .filter(Boolean)
      .join("  ");
    process.stderr.write(
      this.#isTerminal ? `\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`,
    );
  }

  clear(): void {
    if (this.#isTerminal) process.stderr.write("\r\x1b[K");
  }
}
