import type { CheckInfo, Plan, Profile } from "#core";
import { catalogue } from "../../engine/index.ts";
import { withDatabase } from "./database.ts";
import { Store } from "./store.ts";

export interface SavedPlan {
  name: string;
  plan: Plan;
}

function without<Item extends { name: string }>(items: Item[], name: string): Item[] {
  return items.filter((item) => item.name !== name);
}

/** The checks and the built-in profiles, with the profiles and plans that the user saved. */
class Library extends Store {
  checks: CheckInfo[] = [];
  builtInProfiles: Profile[] = [];
  ownProfiles: Profile[] = [];
  plans: SavedPlan[] = [];
  #loaded: Promise<void> | undefined;

  load(): Promise<void> {
    return (this.#loaded ??= this.#load().catch((error: unknown) => {
      this.#loaded = undefined;
      throw error;
    }));
  }

  async #load(): Promise<void> {
    const saved = withDatabase((database) => Promise.all([database.getAll("profiles"), database.getAll("plans")]));
    ({ checks: this.checks, profiles: this.builtInProfiles } = await catalogue());
    [this.ownProfiles, this.plans] = (await saved) ?? [[], []];
    this.changed();
  }

  check(id: string): CheckInfo | undefined {
    return this.checks.find((check) => check.id === id);
  }

  profile(name: string): Profile | undefined {
    return [...this.ownProfiles, ...this.builtInProfiles].find((profile) => profile.name === name);
  }

  profileTitle(name: string): string {
    return this.profile(name)?.title || name;
  }

  async saveProfile(profile: Profile): Promise<void> {
    this.ownProfiles = [...without(this.ownProfiles, profile.name), profile];
    this.changed();
    await withDatabase((database) => database.put("profiles", profile));
  }

  async deleteProfile(name: string): Promise<void> {
    this.ownProfiles = without(this.ownProfiles, name);
    this.changed();
    await withDatabase((database) => database.delete("profiles", name));
  }

  async savePlan(saved: SavedPlan): Promise<void> {
    this.plans = [...without(this.plans, saved.name), saved];
    this.changed();
    await withDatabase((database) => database.put("plans", saved));
  }

  async deletePlan(name: string): Promise<void> {
    this.plans = without(this.plans, name);
    this.changed();
    await withDatabase((database) => database.delete("plans", name));
  }
}

export const library = new Library();
