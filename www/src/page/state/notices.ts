import { Store } from "./store.ts";

/** Problems that belong to no one file, shown at the top of the page until they are dismissed. */
class Notices extends Store {
  messages: string[] = [];

  show(message: string): void {
    if (!this.messages.includes(message)) this.messages = [...this.messages, message];
    this.changed();
  }

  dismiss(message: string): void {
    this.messages = this.messages.filter((other) => other !== message);
    this.changed();
  }

  /** Shows why `work` failed, after `lead`, such as "The report could not be exported". */
  async attempt(lead: string, work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.show(`${lead}: ${messageOf(error)}`);
    }
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const notices = new Notices();
