/** Times in a report are rounded, so a frame's own time may fall just short of it. */
export const TIME_SLACK_S = 0.0005;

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

/** The start of the frame that shows at `time`. Well past the frames that have been read so far, it is `time` itself. */
export function frameTimeAt(times: readonly number[], time: number): number {
  return time > (times.at(-1) ?? 0) + 1 ? time : (times[indexAt(times, time)] ?? time);
}
