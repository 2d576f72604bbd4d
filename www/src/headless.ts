/** Gives the command line, the benchmarks and the tests the engine without the page. */
import * as engine from "./engine/index.ts";

declare global {
  interface Window {
    vera: typeof engine;
  }
}

window.vera = engine;
