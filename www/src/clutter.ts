/** Whether a name is one that operating systems and tools leave in a folder. */
export function isClutter(name: string): boolean {
  return name.startsWith(".") || ["thumbs.db", "desktop.ini", "__macosx"].includes(name.toLowerCase());
}
