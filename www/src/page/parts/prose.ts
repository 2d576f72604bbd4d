import { html } from "lit";

/** A message from the core, in which backticks mark keys and commands. It stays text. */
export function prose(text: string): unknown[] {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 === 1 ? html`<code>${part}</code>` : part));
}
