// Each kind of defect, the check that should find it, and how to plant it at three strengths, weakest first.

export const SAMPLE_RATE = 48_000;

const during = ({ first, frames }) => `enable='between(n,${first},${first + frames - 1})'`;
const fill = (colour, place) => `drawbox=c=${colour}:t=fill:${during(place)}`;
const swap = (effect, place) => `split[a][b];[b]${effect}[c];[a][c]overlay=${during(place)}`;
const repeat = ({ first, frames }) =>
  `split[a][b];[a][b]freezeframes=first=${first}:last=${first + frames - 1}:replace=${first}`;
const even = (size) => 2 * Math.round(size / 2);

/** A strength has a `label`, and lasts `frames` or `seconds`; with neither it lasts the whole clip. */
export const PICTURE = [
  {
    name: "Black frames",
    check: "picture.blank",
    strengths: [
      { label: "1 frame", frames: 1 },
      { label: "5 frames", frames: 5 },
      { label: "1 s", seconds: 1 },
    ],
    filter: (place) => fill("black", place),
  },
  {
    name: "Flat colour",
    check: "picture.blank",
    strengths: [
      { label: "grey, 2 frames", frames: 2, colour: "0x808080" },
      { label: "white, 0.3 s", seconds: 0.3, colour: "white" },
      { label: "green, 1 s", seconds: 1, colour: "0x00b140" },
    ],
    filter: (place, { colour }) => fill(colour, place),
  },
  {
    name: "Freeze",
    check: "picture.frozen",
    strengths: [1.7, 2.2, 3].map((seconds) => ({ label: `${seconds} s`, seconds })),
    filter: repeat,
  },
  {
    name: "Stutter",
    check: "picture.stutter",
    strengths: [3, 7, 15].map((frames) => ({ label: `${frames} frames`, frames })),
    filter: repeat,
  },
  {
    name: "Stray frames",
    check: "picture.stray_frame",
    strengths: [1, 2, 3].map((frames) => ({ label: `${frames}`, frames })),
    filter: (place) => swap("hflip,vflip", place),
  },
  {
    name: "Bars",
    check: "picture.borders",
    strengths: [
      { label: "3% at the sides", seconds: 2, across: 0.94, down: 1 },
      { label: "12% above and below", seconds: 1, across: 1, down: 0.76 },
      { label: "34% at the sides", seconds: 2, across: 0.32, down: 1 },
    ],
    filter: (place, { across, down }, { width, height }) =>
      swap(`scale=${even(width * across)}:${even(height * down)},pad=${width}:${height}:-1:-1`, place),
  },
  {
    name: "Low resolution",
    check: "picture.quality",
    strengths: [4, 6, 8].map((factor) => ({ label: `1/${factor}`, seconds: 2, factor })),
    filter: (place, { factor }, { width, height }) =>
      swap(`scale=${even(width / factor)}:${even(height / factor)},scale=${width}:${height}`, place),
  },
  {
    name: "Starved encode",
    check: "picture.quality",
    strengths: [45, 48, 51].map((crf) => ({ label: `CRF ${crf}`, crf })),
    filter: () => "null",
  },
  {
    name: "Blown highlights",
    check: "picture.levels",
    strengths: [4, 6, 8].map((gain) => ({ label: `gain ${gain}`, seconds: 2, gain })),
    filter: (place, { gain }) => `lutyuv=y='min(235,16+(val-16)*${gain})':u=128:v=128:${during(place)}`,
  },
  {
    name: "Strobe",
    check: "picture.flash",
    strengths: [
      { label: "a third of the frame", seconds: 2, colour: "white", share: 0.34 },
      { label: "red", seconds: 2, colour: "red", share: 1 },
      { label: "white", seconds: 2, colour: "white", share: 1 },
    ],
    filter: (place, { colour, share }, { rate }) => {
      const half = Math.round(rate / 12);
      const box = (fill) => `drawbox=w=iw*${share}:c=${fill}:t=fill:${during(place)}`;
      return `${box("black")},${box(colour)}*lt(mod(n\\,${2 * half})\\,${half})`;
    },
  },
];

const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1e-6);
const mute = (samples) => samples.fill(0);

/** `spoil` changes the interleaved stereo samples of the planted span. */
export const SOUND = [
  {
    name: "Dead air",
    check: "sound.silence",
    strengths: [1.2, 2.2, 3].map((seconds) => ({ label: `${seconds} s`, seconds })),
    spoil: mute,
  },
  {
    name: "Clipping",
    check: "sound.clipping",
    strengths: [6, 12, 20].map((db) => ({ label: `${db} dB over`, seconds: 1, db })),
    spoil: (samples, { db }) => {
      const gain = 10 ** (db / 20) / peak(samples);
      samples.set(samples.map((sample) => Math.max(-1, Math.min(1, sample * gain))));
    },
  },
  {
    name: "Click",
    check: "sound.clicks",
    strengths: [0.2, 0.4, 0.8].map((size) => ({ label: `${size} of full scale`, seconds: 3 / SAMPLE_RATE, size })),
    spoil: (samples, { size }) => samples.set(samples.map((sample) => sample + size)),
  },
  {
    name: "Dropout",
    check: "sound.clicks",
    strengths: [30, 120, 400].map((ms) => ({ label: `${ms} ms`, seconds: ms / 1000 })),
    spoil: mute,
  },
  {
    name: "Dead channel",
    check: "sound.channels",
    strengths: [20, 40, 120].map((db) => ({ label: `${db} dB down`, db })),
    spoil: (samples, { db }) => samples.set(samples.map((sample, n) => (n % 2 ? sample / 10 ** (db / 20) : sample))),
  },
];
