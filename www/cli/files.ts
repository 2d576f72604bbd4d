import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isClutter } from "../src/clutter.ts";
import { CommandError } from "./usage.ts";

export interface GivenFile {
  /** Where it is on disk. */
  location: string;
  /** What the report calls it: its path from the folder that all the given files share. */
  path: string;
}

export function requireFile(location: string): string {
  if (!statSync(location, { throwIfNoEntry: false })?.isFile()) throw new CommandError(`${location}: no such file.`);
  return path.resolve(location);
}

function walk(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => !isClutter(entry.name));
  entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return entries.flatMap((entry) => {
    const location = path.resolve(folder, entry.name);
    if (entry.isDirectory()) return walk(location);
    return statSync(location, { throwIfNoEntry: false })?.isFile() ? [location] : [];
  });
}

export function listFiles(targets: string[]): GivenFile[] {
  const isFolder = (target: string): boolean => statSync(target, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const locations = [
    ...new Set(targets.flatMap((target) => (isFolder(target) ? walk(target) : [requireFile(target)]))),
  ];
  let shared = path.dirname(locations[0] ?? "");
  const isOutside = (location: string): boolean => path.relative(shared, location).startsWith(`..${path.sep}`);
  while (locations.some(isOutside)) shared = path.dirname(shared);
  return locations.map((location) => ({ location, path: path.relative(shared, location).replaceAll(path.sep, "/") }));
}
