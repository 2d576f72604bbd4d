// Excerpts of the user's clips, and copies of them with defects at seeded random times.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { scratch, write } from "../support/media.js";
import { GREY } from "./frames.js";
import { LOGO, PICTURE } from "./picture-defects.js";
import { AUDIBLE, SAMPLE_RATE, SOUND } from "./sound-defects.js";

const EXCERPT_S = 6;
export const SHORTEST_S = 5;
const EXCERPT_AREA = 480 * 270;
/** Kept clear at both ends, where black and silence are ordinary. */
const MARGIN_S = 0.8;
/** How many places are tried for one where the defect would show. */
const ATTEMPTS = 20;

/** A number from 0 to 1 that depends only on its arguments. */
function draw(...keys) {
  return createHash("sha256").update(keys.join("/")).digest().readUInt32BE() / 2 ** 32;
}

function run(...args) {
  return execFileSync("ffmpeg", ["-v", "error", "-y", ...args.flat().map(String)], { maxBuffer: 2 ** 28 });
}

function make(name, ...args) {
  run(...args, path.join(scratch, name));
  return path.join(scratch, name);
}

/** `{ file, seconds, video, hasSound }`, or undefined for a file that is no clip. */
export function probe(file) {
  const args = ["-v", "error", "-show_streams", "-show_format", "-of", "json", file];
  const { status, stdout } = spawnSync("ffprobe", args, { encoding: "utf8" });
  if (status !== 0) return undefined;
  const { streams, format } = JSON.parse(stdout);
  const video = streams.find((stream) => stream.codec_type === "video" && !stream.disposition.attached_pic);
  const hasSound = streams.some((stream) => stream.codec_type === "audio");
  const seconds = Number(format.duration);
  return (video || hasSound) && seconds > 0 ? { file, seconds, video, hasSound } : undefined;
}

function pictureOf(clip, name, from) {
  const [frames, per] = clip.video.r_frame_rate.split("/").map(Number);
  const rate = Math.min(60, Math.round(frames / per));
  const scale = `min(1,sqrt(${EXCERPT_AREA}/iw/ih))`;
  const size = `scale='2*round(iw*${scale}/2)':-2,setsar=1`;
  const filter = `setpts=PTS-STARTPTS,fps=${rate},${size},scale=out_range=tv,format=yuv420p`;
  const file = make(`${name}.y4m`, from, "-an", "-vf", filter);
  const { width, height } = probe(file).video;
  const small = `scale=${GREY.width}:${GREY.height}:flags=area,format=gray`;
  const grey = new Uint8Array(run("-i", file, "-vf", small, "-f", "rawvideo", "-"));
  return { file, rate, width, height, grey, length: grey.length / (GREY.width * GREY.height) };
}

function excerptOf(clip, name, seed) {
  const seconds = Math.min(EXCERPT_S, Math.floor(clip.seconds));
  const from = ["-ss", (draw(seed, name) * (clip.seconds - seconds)).toFixed(2), "-i", clip.file, "-t", seconds];
  const bytes = clip.hasSound && run(from, "-vn", "-ac", 2, "-ar", SAMPLE_RATE, "-f", "f32le", "-");
  const samples = bytes?.length > 0 ? new Float32Array(new Uint8Array(bytes).buffer) : undefined;
  return { name, seconds, samples, ...(clip.video && pictureOf(clip, name, from)) };
}

function encode(excerpt, name, { filter = "null", crf = 21, samples = excerpt.samples, delay = 0 }) {
  const raw = ["-itsoffset", delay, "-f", "f32le", "-ar", SAMPLE_RATE, "-ac", 2];
  const sound = samples
    ? [...raw, "-i", write("sound.raw", samples), "-c:a", "aac", "-aac_coder", "fast", "-b:a", "192k"]
    : [];
  if (!excerpt.file) return make(`${name}.m4a`, sound);
  const picture = ["-vf", filter, "-c:v", "libx264", "-preset", "veryfast", "-crf", crf, "-threads", 1];
  return make(`${name}.mp4`, "-i", excerpt.file, sound, picture);
}

export const logo = () => make(LOGO.name, "-filter_complex", LOGO.source);

const between = (samples, start, end) =>
  samples.subarray(2 * Math.round(start * SAMPLE_RATE), 2 * Math.round(end * SAMPLE_RATE));
const isAudible = (samples) => samples.reduce((sum, sample) => sum + sample ** 2, 0) > samples.length * AUDIBLE ** 2;
const startOf = (whole, seconds, chance) => MARGIN_S + chance * (whole - seconds - 2 * MARGIN_S);

function plantInPicture(excerpt, { defect, strength, chances }) {
  const { rate, length, grey } = excerpt;
  const frames = strength.frames ?? (strength.seconds ? Math.round(strength.seconds * rate) : length);
  const firstOf = (chance) => (frames < length ? Math.round(startOf(length / rate, frames / rate, chance) * rate) : 0);
  const places = chances.map((chance) => ({ first: firstOf(chance), frames }));
  const place = places.find((place) => place.first >= 0 && (defect.shows?.(grey, place, strength) ?? true));
  if (!place) return undefined;
  const [start, end] = [place.first / rate, (place.first + frames) / rate];
  return { defect, strength, start, end, filter: defect.filter(place, strength, excerpt), crf: strength.crf };
}

function plantInSound(excerpt, { defect, strength, chances }) {
  const seconds = strength.seconds ?? excerpt.seconds;
  const isHeard = (start) =>
    [start - 0.05, start + seconds].every((time) => isAudible(between(excerpt.samples, time, time + 0.05)));
  const starts = chances.map((chance) => startOf(excerpt.seconds, seconds, chance));
  const start = strength.seconds ? starts.find(isHeard) : 0;
  if (start === undefined || !isAudible(excerpt.samples) || (strength.delay && !excerpt.file)) return undefined;
  if (defect.shows?.(between(excerpt.samples, start, start + seconds), strength) === false) return undefined;
  const samples = excerpt.samples.slice();
  defect.spoil(between(samples, start, start + seconds), strength);
  return { defect, strength, start, end: start + seconds, samples };
}

/** Each defect that would show, at one seeded strength. */
function plantAll(defects, plant, excerpt, seed) {
  const planted = defects.map((defect) => {
    const chance = (key) => draw(seed, excerpt.name, defect.name, key);
    const strength = defect.strengths[Math.floor(chance("strength") * defect.strengths.length)];
    return plant(excerpt, { defect, strength, chances: Array.from({ length: ATTEMPTS }, (_, n) => chance(n)) });
  });
  return planted.filter(Boolean);
}

/** Copies of an excerpt of the clip, each with a defect in its picture and one in its sound, and one with neither. */
export function copiesOf(clip, seed) {
  const excerpt = excerptOf(clip, path.basename(clip.file).replaceAll(/\W/g, "_"), seed);
  const pictures = excerpt.file ? plantAll(PICTURE, plantInPicture, excerpt, seed) : [];
  const sounds = excerpt.samples ? plantAll(SOUND, plantInSound, excerpt, seed) : [];
  const clean = encode(excerpt, `${excerpt.name}-clean`, {});
  const copies = Array.from({ length: Math.max(pictures.length, sounds.length) }, (_, index) => {
    const [name, picture, sound] = [`${excerpt.name}-${index}`, pictures[index], sounds[index]];
    const file = encode(excerpt, name, { ...picture, samples: sound?.samples, delay: sound?.strength.delay });
    const plan = picture?.defect.plan && write(`${name}.plan.json`, JSON.stringify(picture.defect.plan(excerpt)));
    const planted = [picture, sound].filter(Boolean);
    const places = planted.map(({ defect, strength, start, end }) => ({ defect, strength, start, end }));
    return { file, clean, plan, planted: places };
  });
  if (excerpt.file) rmSync(excerpt.file);
  return copies;
}
