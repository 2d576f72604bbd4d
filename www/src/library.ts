/** What the package exports. Importing it also defines `<vera-check>`. */
export { VeraCheck } from "./embed/element.ts";
export * from "./engine/index.ts";
