import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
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
  if (statSync(location, { throwIfNoEntry: false })?.isFile()) return path.resolve(location);
  const isBrokenLink = !existsSync(location) && lstatSync(location, { throwIfNoEntry: false });
  throw new CommandError(`${location}: ${isBrokenLink ? "the link leads nowhere" : "no such file"}.`);
}

function isFolder(location: string): boolean {
  return statSync(location, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Links to folders are followed last, so a folder that is reached twice is read once, and under its own name. */
function walk(root: string): string[] {
  const seen = new Set<string>();
  const starts = [root];
  const read = (folder: string): string[] => {
    const real = realpathSync(folder);
    if (seen.has(real)) return [];
    seen.add(real);
    const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => !isClutter(entry.name));
    entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return entries.flatMap((entry) => {
      const location = path.resolve(folder, entry.name);
      if (entry.isDirectory()) return read(location);
      const target = statSync(location, { throwIfNoEntry: false });
      if (target?.isDirectory()) starts.push(location);
      return !target || target.isFile() ? [location] : [];
    });
  };
  const found: string[][] = [];
  for (const start of starts) found.push(read(start));
  return found.flat();
}

/** A folder's broken links are listed too, for the caller to refuse. */
export function listFiles(targets: string[]): GivenFile[] {
  const locations = [
    ...new Set(targets.flatMap((target) => (isFolder(target) ? walk(target) : [requireFile(target)]))),
  ];
  let shared = path.dirname(locations[0] ?? "");
  const isOutside = (location: string): boolean => path.relative(shared, location).startsWith(`..${path.sep}`);
  while (locations.some(isOutside)) shared = path.dirname(shared);
  return locations.map((location) => ({ location, path: path.relative(shared, location).replaceAll(path.sep, "/") }));
}

export function jsonFiles(targets: string[]): string[] {
  const locations = listFiles(targets).map(({ location }) => location);
  return locations.filter((location) => /\.json$/i.test(location) && existsSync(location));
}
