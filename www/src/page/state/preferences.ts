import type { Settings } from "#core";
import { Store } from "./store.ts";

const KEY = "vera.preferences/1";

export interface Choices extends Pick<Settings, "profile" | "deep" | "models"> {
  /** Unset, it follows the system. */
  theme?: "light" | "dark";
  /** The name that waivers and decisions are recorded under. */
  reviewer?: string;
}

function stored(): Choices {
  try {
    return { ...(JSON.parse(localStorage.getItem(KEY) ?? "{}") as Choices) };
  } catch {
    return {};
  }
}

/** What the user chose last time. */
class Preferences extends Store {
  choices = stored();

  choose(choices: Choices): void {
    this.choices = { ...this.choices, ...choices };
    try {
      localStorage.setItem(KEY, JSON.stringify(this.choices));
    } catch {
      // With storage blocked, the choices last for this visit.
    }
    this.changed();
  }
}

export const preferences = new Preferences();
