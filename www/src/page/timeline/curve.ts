import { customElement, property } from "lit/decorators.js";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Curve } from "#core";
import { PageElement } from "../element.ts";
import type { View } from "./lanes.ts";

/** Mid tones, which show on the light and the dark theme alike. */
const [LINE, AREA] = ["#5585d6", "#5585d630"];
/** Silence reads as far below anything audible, and would flatten the rest of the curve. */
const QUIETEST_LUFS = -60;

@customElement("vera-curve")
export class CurveLane extends PageElement {
  @property({ attribute: false }) curve!: Curve;
  @property({ attribute: false }) view!: View;
  @property({ attribute: false }) height = 0;
  #plot: uPlot | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#plot?.destroy();
    this.#plot = undefined;
  }

  override updated(): void {
    const { curve, view } = this;
    const plot = (this.#plot ??= new uPlot(this.#options(), [[], []], this));
    plot.batch(() => {
      if (plot.data[0] !== curve.times) plot.setData([curve.times, curve.values], false);
      if (plot.width !== view.pixels) plot.setSize({ width: view.pixels, height: this.height });
      plot.setScale("x", { min: view.from, max: view.to });
    });
  }

  /** The whole curve's range, so that zooming does not make a small change look large. */
  #range(): uPlot.Range.MinMax {
    const { values, unit } = this.curve;
    const highest = values.reduce((most, value) => Math.max(most, value), -Infinity);
    const lowest = unit === "LUFS" ? QUIETEST_LUFS : values.reduce((least, value) => Math.min(least, value), 0);
    return [lowest, highest > lowest ? highest : lowest + 1];
  }

  #options(): uPlot.Options {
    return {
      width: this.view.pixels,
      height: this.height,
      padding: [3, 0, 1, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false }, y: { range: () => this.#range() } },
      series: [{}, { stroke: LINE, fill: AREA, fillTo: (plot) => plot.scales.y?.min ?? 0, points: { show: false } }],
    };
  }
}
