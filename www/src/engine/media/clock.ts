/** Between the demuxer's clock and the player's, by the edits that the core read. */
import type { Span, Edit, Playback } from "#core";

/** The core's `Span::SLACK_S`: it counts the frames to expect with the same allowance. */
export const SLACK_S = 0.001;
/** Less than any frame lasts, and more than a timestamp's rounding. */
export const HAIR_S = 1e-5;

export function seconds({ start, end }: Span): number {
  return end - start;
}

export function durationOf({ edits }: Playback): number {
  return edits.at(-1)?.played.end ?? 0;
}

export function playerTime({ source, played }: Edit, time: number): number {
  return played.start + Math.max(0, time - source.start) * (seconds(played) / seconds(source));
}

/** A span that reaches an end of `framesRange` reaches that end of the edit. */
export function playerSpan(edit: Edit, { start, end }: Span): Span {
  const range = framesRange(edit);
  return {
    start: start <= range.start ? edit.played.start : playerTime(edit, start),
    end: end >= range.end ? edit.played.end : playerTime(edit, end),
  };
}

/** The part of an edit's source in which frames are asked for. */
export function framesRange({ source }: Edit): Span {
  return { start: source.start + SLACK_S, end: source.end - SLACK_S };
}

/** The demuxer's time of what is on screen at a player's time. Outside the edits, that of the nearest frame. */
export function sourceTime(edits: Edit[], time: number): number {
  const edit = edits.findLast(({ played }) => played.start <= time + SLACK_S) ?? edits[0];
  if (!edit) return time;
  const offset = Math.max(0, time - edit.played.start) * (seconds(edit.source) / seconds(edit.played));
  const { start, end } = framesRange(edit);
  return Math.min(start + offset, end);
}
