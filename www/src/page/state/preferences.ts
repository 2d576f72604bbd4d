import type { Settings } from "#core";
import { readStored, writeStored } from "./local-storage.ts";
import { Store } from "./store.ts";

const KEY = "vera.preferences/1";

export interface Choices extends Pick<Settings, "profile" | "deep" | "models"> {
  /** Unset, it follows the system. */
  theme?: "light" | "dark";
  /** The name that waivers and decisions are recorded under. */
  reviewer?: string;
}

/** What the user chose last time. */
class Preferences extends Store {
  choices: Choices = readStored(KEY);

  choose(choices: Choices): void {
    this.choices = { ...this.choices, ...choices };
    writeStored(KEY, this.choices);
    this.changed();
  }
}

export const preferences = new Preferences();
