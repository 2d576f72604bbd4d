import { Store } from "./store.ts";

export type ViewName = "start" | "report" | "history" | "rules" | "tools";

/** The view that the address names: `#/history`, or `#/report/ID`. A hash works from any sub-path of any server. */
class Route extends Store {
  constructor() {
    super();
    addEventListener("hashchange", () => this.changed());
  }

  get view(): ViewName {
    const name = location.hash.split("/")[1];
    return (["report", "history", "rules", "tools"] as const).find((view) => view === name) ?? "start";
  }

  get id(): string {
    return location.hash.split("/")[2] ?? "";
  }

  go(view: ViewName, id?: string): void {
    location.hash = addressOf(view, id);
    this.changed();
  }
}

export function addressOf(view: ViewName, id?: string): string {
  return view === "start" ? "#/" : `#/${view}${id ? `/${id}` : ""}`;
}

export const route = new Route();
