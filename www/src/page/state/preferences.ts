import type { Settings } from "#core";
import { followStored, readStored, writeStored } from "./local-storage.ts";
import { Store } from "./store.ts";

const KEY = "vera.preferences/1";

export interface Choices extends Pick<Settings, "profile" | "destinations" | "deep" | "models"> {
  /** Unset, it follows the system. */
  theme?: "light" | "dark";
  /** The name that waivers and decisions are recorded under. */
  reviewer?: string;
  /** Whether a deep check follows each first answer by itself. Unset, it does. */
  startsDeep?: boolean;
  /** Whether every report shows the gate's answer, and not only one with a pipeline's records. */
  showsPipeline?: boolean;
  /** Whether the whole site is kept for use offline, also after a new release. */
  keepsOffline?: boolean;
}

/** What the user chose last time. */
class Preferences extends Store {
  choices: Choices = readStored(KEY);

  constructor() {
    super();
    followStored(KEY, () => ((this.choices = readStored(KEY)), this.changed()));
  }

  choose(choices: Choices): void {
    this.choices = { ...this.choices, ...choices };
    writeStored(KEY, this.choices);
    this.changed();
  }
}

export const preferences = new Preferences();
