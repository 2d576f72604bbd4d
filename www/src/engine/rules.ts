import type { Catalogue, Plan, Profile } from "#core";
import { callCore } from "./judge.ts";

/** The built-in profiles, and every check with its default limits. */
export function catalogue(): Promise<Catalogue> {
  return callCore("catalogue");
}

/** Rejects with a `UsageError` that names the key at fault. */
export async function readPlan(file: File): Promise<Plan> {
  return callCore("readPlan", file.name, new Uint8Array(await file.arrayBuffer()));
}

/** Rejects with a `UsageError` that names the key at fault. */
export async function readProfile(file: File): Promise<Profile> {
  return callCore("readProfile", file.name, new Uint8Array(await file.arrayBuffer()));
}
