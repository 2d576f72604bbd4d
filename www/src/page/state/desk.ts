/** Where the reviewer is looking. */
import type { Item } from "./items.ts";
import { Store } from "./store.ts";

/** Times in a report are rounded, so a frame's own time may fall just short of it. */
export const TIME_SLACK_S = 0.0005;

/** Apart from `desk`, because it changes with every frame. */
class Playhead extends Store {
  time = 0;
  isPlaying = false;

  /** Stops on the frame at this time. */
  seek(time: number): void {
    this.time = Math.max(0, time);
    this.setPlaying(false);
  }

  setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.changed();
  }

  advance(time: number): void {
    this.time = time;
    this.changed();
  }
}

/** A cell of the matrix. Without a scene, it holds the check's findings that belong to none. */
export interface Cell {
  check: string;
  scene: string | undefined;
}

export function isInCell({ row, finding }: Item, { check, scene }: Cell): boolean {
  return row.check === check && finding.comp_id === scene;
}

class Desk extends Store {
  /** The finding that is shown. */
  item: Item | undefined;
  /** The cell that the list of findings is narrowed to. */
  cell: Cell | undefined;

  show(item: Item | undefined): void {
    this.item = item;
    if (item && this.cell && !isInCell(item, this.cell)) this.cell = undefined;
    if (item?.finding.start != null) playhead.seek(item.finding.start);
    this.changed();
  }

  narrow(cell: Cell | undefined): void {
    this.cell = cell;
    this.changed();
  }

  clear(): void {
    this.item = this.cell = undefined;
    playhead.seek(0);
    this.changed();
  }
}

/** The index of the last of the rising `times` that is at or before `time`, or 0. */
export function indexAt(times: readonly number[], time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((times[middle] ?? Infinity) <= time + TIME_SLACK_S) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const playhead = new Playhead();
export const desk = new Desk();
