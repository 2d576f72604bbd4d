// Narration for tests, spoken by eSpeak NG, with the time of each line.
import { execFileSync } from "node:child_process";
import { ffmpeg, write } from "./media.js";
import { srtTime } from "./captions.js";

const RATE = 16_000;
const LEAD_S = 1;
const TRIM = "silenceremove=start_periods=1:start_threshold=-45dB,areverse";
/** Plucked chords over a bass line. */
const TUNE =
  "0.1*(sin(2*PI*t*(262+68*mod(floor(t),3)))+sin(2*PI*t*(392+48*mod(floor(2*t),4)))+sin(2*PI*t*659)/2)" +
  "*(0.3+exp(-5*mod(t,0.5)))+0.06*sin(2*PI*t*(98+12*mod(floor(t),2)))";

let made = 0;

/** A file's sound as mono samples, through an FFmpeg filter. */
export function samplesOf(input, filter = "anull") {
  const output = ["-af", filter, "-ac", 1, "-ar", RATE, "-f", "f32le", "-"];
  const bytes = execFileSync("ffmpeg", ["-v", "error", ...input, ...output].map(String), { maxBuffer: 1e9 });
  return new Float32Array(Uint8Array.from(bytes).buffer);
}

const spokenBefore = new Map();

/** A line's samples, without silence at either end. It is read from `file`, if the line has one. */
function spoken({ text, file, voice = "en-us", pitch = 50, speed = 150, filter = "anull" }) {
  const source = file ?? write(`line${made++}.wav`, "");
  if (!file) execFileSync("espeak-ng", ["-v", voice, "-p", pitch, "-s", speed, "-w", source, text].map(String));
  return samplesOf(["-i", source], `${TRIM},${TRIM},volume=0.5,aresample=${RATE},${filter}`);
}

/** A filter that moves a line's pitch, and keeps its length. */
export function pitched(semitones) {
  const ratio = 2 ** (semitones / 12);
  return `asetrate=${Math.round(RATE * ratio)},aresample=${RATE},atempo=${1 / ratio}`;
}

export function tune(seconds) {
  return samplesOf(["-f", "lavfi", "-i", `aevalsrc='${TUNE}':s=${RATE}:d=${seconds}`]);
}

export function soundFile(name, samples) {
  const raw = write(`sound${made++}.raw`, Buffer.from(samples.buffer));
  return ffmpeg(name, "-f", "f32le", "-ar", RATE, "-i", raw);
}

/** Loudness as ITU-R BS.1770 has it, in LUFS. */
function loudness(samples) {
  const filter = "ebur128=metadata=1,ametadata=print:key=lavfi.r128.I:file=-";
  const file = soundFile(`loudness${made++}.wav`, samples);
  const printed = execFileSync("ffmpeg", ["-v", "error", "-i", file, "-af", filter, "-f", "null", "-"]);
  return Number(printed.toString().trim().split("=").at(-1));
}

/**
 * A sound file of `lines`, each `{ text, pause, voice, pitch, speed, filter, file }`, and their `cues`. With
 * `marginLu`, `music` plays that far under the voice.
 */
export function narration(name, lines, { marginLu, music = tune } = {}) {
  let time = LEAD_S;
  const parts = lines.map((line) => {
    const key = JSON.stringify({ ...line, pause: undefined });
    const samples = spokenBefore.get(key) ?? spoken(line);
    spokenBefore.set(key, samples);
    const [start, end] = [time, time + samples.length / RATE];
    time = end + (line.pause ?? 0.7);
    return { samples, start, end, text: line.text };
  });
  const mix = new Float32Array(Math.ceil(time * RATE));
  for (const { samples, start } of parts) mix.set(samples, Math.floor(start * RATE));
  if (marginLu !== undefined) {
    const bed = music(time);
    const gain = 10 ** ((loudness(mix) - loudness(bed) - marginLu) / 20);
    mix.forEach((sample, at) => (mix[at] = sample + gain * (bed[at] ?? 0)));
  }
  const cues = parts.map(({ start, end, text }) => ({ start, end, text }));
  return { file: soundFile(name, mix), cues, script: lines.map(({ text }) => text).join(" ") };
}

export function srt(name, cues) {
  const block = ({ start, end, text }, index) => `${index + 1}\n${srtTime(start)} --> ${srtTime(end)}\n${text}\n\n`;
  return write(name, cues.map(block).join(""));
}

/** The cues, with each time passed through `move`. */
export function moved(cues, move) {
  return cues.map(({ start, end, text }) => ({ start: move(start), end: move(end), text }));
}

/** A report for each of `settings`, from one job, so that the models hear the files once. */
export async function judgedBy({ page }, paths, settings) {
  await page.locator("input").setInputFiles(paths);
  return page.locator("input").evaluate(async (input, settings) => {
    const [job, reports] = [await window.vera.Job.open([...input.files], settings[0]), []];
    for (const options of settings) {
      await job.configure(options);
      reports.push(await job.run());
    }
    await job.close();
    return reports;
  }, settings);
}
