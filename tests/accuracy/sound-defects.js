// Each kind of fault in the sound, the check that should find it, and how to plant it at three strengths, weakest first.

export const SAMPLE_RATE = 48_000;

const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1e-6);
const mute = (samples) => samples.fill(0);
const gain = (db) => 10 ** (db / 20);
const change = (samples, each) => samples.set(samples.map(each));
/** White noise from −1 to 1, the same every time. */
const noise = (n) => 2 * ((Math.abs(Math.sin(n + 1)) * 43758.5453) % 1) - 1;

function overdrive(samples, db, ceiling) {
  const factor = (ceiling * gain(db)) / peak(samples);
  change(samples, (sample) => Math.max(-ceiling, Math.min(ceiling, sample * factor)));
}

/** Overdrive that flattens fewer samples, such as one drum beat's, is not heard. */
const LEAST_CLIPPED = 0.001;
/** A dropout in silence is no defect, so the planted sound has at least this level around it (−40 dBFS). */
export const AUDIBLE = 0.01;

function clips(samples, { db }) {
  const ceiling = peak(samples) / gain(db);
  return samples.filter((sample) => Math.abs(sample) >= ceiling).length >= LEAST_CLIPPED * samples.length;
}

const playsOnTheRight = (samples) => samples.some((sample, n) => n % 2 && Math.abs(sample) >= AUDIBLE);

/** `spoil` changes the interleaved stereo samples of the planted span, and `shows` tells whether that is a defect. */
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
    spoil: (samples, { db }) => overdrive(samples, db, 1),
    shows: clips,
  },
  {
    name: "Clipped, then turned down",
    check: "sound.clipping",
    strengths: [9, 15, 21].map((db) => ({ label: `${db} dB over`, db })),
    spoil: (samples, { db }) => overdrive(samples, db, 0.3),
    shows: clips,
  },
  {
    name: "Click",
    check: "sound.clicks",
    strengths: [0.2, 0.4, 0.8].map((size) => ({ label: `${size} of full scale`, seconds: 3 / SAMPLE_RATE, size })),
    spoil: (samples, { size }) => change(samples, (sample) => sample + size),
  },
  {
    name: "Noise burst of 6 ms",
    check: "sound.clicks",
    strengths: [0.15, 0.3, 0.6].map((size) => ({ label: `${size} of full scale`, seconds: 0.006, size })),
    spoil: (samples, { size }) => change(samples, (sample, n) => sample + size * noise(n >> 1)),
  },
  {
    name: "Dropout",
    check: "sound.clicks",
    strengths: [6, 30, 120].map((ms) => ({ label: `${ms} ms`, seconds: ms / 1000 })),
    spoil: mute,
  },
  {
    name: "Dead channel",
    check: "sound.channels",
    strengths: [20, 40, 120].map((db) => ({ label: `${db} dB down`, db })),
    spoil: (samples, { db }) => change(samples, (sample, n) => (n % 2 ? sample / gain(db) : sample)),
    shows: playsOnTheRight,
  },
  {
    name: "Inverted phase",
    check: "sound.channels",
    strengths: [6, 3, 0].map((db) => ({ label: `${db} dB down`, db })),
    spoil: (samples, { db }) => change(samples, (sample, n) => (n % 2 ? -samples[n - 1] / gain(db) : sample)),
  },
  {
    name: "Hum",
    check: "sound.channels",
    strengths: [-45, -35, -25].map((db, nth) => ({ label: `${db} dBFS`, db, hertz: nth % 2 ? 60 : 50 })),
    spoil: (samples, { db, hertz }) =>
      change(samples, (sample, n) => sample + gain(db) * Math.sin((2 * Math.PI * hertz * (n >> 1)) / SAMPLE_RATE)),
  },
  {
    name: "DC offset",
    check: "sound.channels",
    strengths: [2, 5, 10].map((percent) => ({ label: `${percent}%`, percent })),
    spoil: (samples, { percent }) => change(samples, (sample) => sample + percent / 100),
  },
  {
    name: "Late sound track",
    check: "file.av_sync",
    strengths: [200, 400, 1000].map((ms) => ({ label: `${ms} ms`, delay: ms / 1000 })),
    spoil: () => {},
  },
];
