import { LitElement } from "lit";
import type { Store } from "./state/store.ts";

/** An element with no shadow root: the page's style sheets apply, and labels and ids work across elements. */
export class PageElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Renders again whenever one of the stores changes. Call it in the constructor. */
  protected watch(...stores: Store[]): void {
    let stops: (() => void)[] = [];
    this.addController({
      hostConnected: () => (stops = stores.map((store) => store.subscribe(() => this.requestUpdate()))),
      hostDisconnected: () => stops.forEach((stop) => stop()),
    });
  }

  /** Listens to the window while the element is on the page. Call it in the constructor. */
  protected listen<Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ): void {
    this.addController({
      hostConnected: () => addEventListener(type, listener),
      hostDisconnected: () => removeEventListener(type, listener),
    });
  }
}
