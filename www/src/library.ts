/** What the package exports. */
export * from "./engine/index.ts";
