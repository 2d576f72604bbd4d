// Vera against bare decoding and FFmpeg's filters, on a minute of 1080p30 H.264 at 8 Mb/s.
import assert from "node:assert/strict";
import { bareDecoding, commandLine, ffmpegFilters, inBrowser } from "./contenders.js";
import { printTable, race, ratio } from "./figures.js";
import { video } from "./media.js";

export async function measure({ footage, rounds }) {
  const file = video(footage);
  const contenders = {
    bare: () => bareDecoding(file),
    vera: () => inBrowser([file]),
    command: () => commandLine(file),
    ffmpeg: () => ffmpegFilters(file, { signalstats: true }),
    lean: () => ffmpegFilters(file, { signalstats: false }),
  };
  const { bare, vera, command, ffmpeg, lean } = await race(contenders, rounds);
  assert.deepEqual([vera.frames, command.frames], [bare.frames, bare.frames], "every frame is examined");
  const rows = [
    ["Bare WebCodecs decoding", bare, ""],
    ["Vera in the browser", vera, `${ratio(vera.seconds, bare.seconds)} bare decoding`],
    ["`vera check`, the whole process", command, ""],
    ["FFmpeg's filters", ffmpeg, `${ratio(ffmpeg.seconds, command.seconds)} \`vera check\``],
    ["FFmpeg's filters without signalstats", lean, `${ratio(lean.seconds, command.seconds)} \`vera check\``],
  ];
  printTable(
    ["Work", "Seconds", "Time taken"],
    rows.map(([name, { seconds }, share]) => [name, seconds.toFixed(1), share]),
  );
}
