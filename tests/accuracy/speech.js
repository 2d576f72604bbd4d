// Joins recordings into takes, plants faults in their captions, scripts and mixes, and prints how often each is found.
// docs/speech.md has the method. Usage: node tests/accuracy/speech.js [FOLDER]
import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { openEngine } from "../support/browser.js";
import { assetOf, rowOf } from "../support/report.js";
import { judgedBy, moved, narration, pitched, samplesOf, srt, tune } from "../support/speech.js";

const SENTENCES = [
  "Today we look at three simple ways to save money on your daily commute.",
  "A good second hand bicycle costs about two hundred dollars.",
  "Most riders never need more than one repair a year.",
  "Check the weather before you leave, and always carry a light.",
];
const VOICES = ["en-us", "en-gb+f3"];
const LINES_A_TAKE = 4;
const PAUSES = [0.7, 1.5, 1, 2];
const BED_LU = 10;
const MARGINS_LU = [3, 7, 13, 17];
const OTHER_WORDS = ["garden", "yellow", "Monday", "kitchen", "seventy", "window", "purple", "coffee"];
const OTHER_LINE = "Our spring sale ends on Friday at noon.";

/** Recordings by speaker, which is a name up to its last dash. Their words are in NAME.txt, or an LJSpeech table. */
function recordingsIn(folder) {
  const names = readdirSync(folder).sort();
  const read = (name) => readFileSync(path.join(folder, name), "utf8").trim();
  const rows = names.filter((name) => name.endsWith("metadata.csv")).flatMap((name) => read(name).split("\n"));
  const listed = new Map(rows.map((row) => row.split("|")).map((cells) => [cells[0], cells.at(-1)]));
  const speakers = {};
  for (const stem of names.filter((name) => name.endsWith(".wav")).map((name) => path.parse(name).name)) {
    const text = existsSync(path.join(folder, `${stem}.txt`)) ? read(`${stem}.txt`) : listed.get(stem);
    if (text) (speakers[stem.replace(/[-_][^-_]*$/, "")] ??= []).push({ text, file: path.join(folder, `${stem}.wav`) });
  }
  const music = names.filter((name) => name.startsWith("music") && !name.endsWith(".txt"));
  const bed = (name) => (seconds) =>
    samplesOf(["-stream_loop", -1, "-ss", 5, "-t", seconds, "-i", path.join(folder, name)]);
  return { speakers: Object.values(speakers), beds: music.length > 0 ? music.map(bed) : [tune] };
}

const generated = { speakers: VOICES.map((voice) => SENTENCES.map((text) => ({ text, voice }))), beds: [tune] };
const { speakers, beds } = process.argv[2] ? recordingsIn(process.argv[2]) : generated;
const paused = (lines) => lines.map((line, at) => ({ ...line, pause: PAUSES[at % PAUSES.length] }));
const takes = speakers
  .flatMap((lines) => lines.flatMap((_, at) => (at % LINES_A_TAKE ? [] : [lines.slice(at, at + LINES_A_TAKE)])))
  .filter((lines) => lines.length >= 3)
  .map(paused);

const engine = await openEngine();
const [results, errors] = [{}, {}];
let made = 0;

function count(trial, { result, findings }) {
  results[trial] ??= { pass: 0, warn: 0, uncertain: 0, fail: 0, not_run: 0 };
  results[trial][result]++;
  console.error(`${trial}: ${result}`, process.env.VERA_DEBUG ? findings?.map(({ message }) => message) : "");
}

function note(measure, error) {
  (errors[measure] ??= []).push(Math.abs(error ?? Infinity));
}

const longWords = (text) => text.match(/[a-z]{6,}/g) ?? [];
const middle = (items) => items[Math.floor(items.length / 2)];
const otherWord = () => OTHER_WORDS[made++ % OTHER_WORDS.length];

/** Captions of a take, by what is planted in them. */
function captionsOf(cues) {
  const changed = (change) => cues.with(2, { ...cues[2], ...change });
  return {
    "captions.sync": {
      "in time": cues,
      "0.2 s early": moved(cues, (time) => time - 0.2),
      "0.8 s late": moved(cues, (time) => time + 0.8),
      "0.9 s early": moved(cues, (time) => time - 0.9),
      "4% slow": moved(cues, (time) => time * 1.04),
      "a cue missing": cues.toSpliced(2, 1),
      "a cue 0.6 s late": changed({ start: cues[2].start + 0.6 }),
      "a cue 0.9 s early": changed({ start: cues[2].start - 0.9 }),
    },
    "captions.accuracy": {
      "the right words": cues,
      "a word changed": changed({ text: cues[2].text.replace(middle(longWords(cues[2].text)), otherWord()) }),
      "another line": changed({ text: OTHER_LINE }),
    },
  };
}

/** Plans for a take, as check, trial and plan. */
function plansOf(lines, script) {
  const edited = (line, edit) => script.replace(line.text, edit(line.text));
  const ofLine = (line, at) => {
    const word = middle(longWords(line.text));
    const pause = (seconds) => ({ script: edited(line, (text) => `${text} [PAUSE ${seconds}s]`) });
    const ofWord = [
      ["voice.script", "a word changed", { script: edited(line, (text) => text.replace(word, otherWord())) }],
      ["voice.script", "a word not said", { script: edited(line, (text) => text.replace(word, `${otherWord()} $&`)) }],
      ["text.banned", "a word that is said", { banned: [word] }],
    ];
    const ofPause = [
      ["voice.cues", "[PAUSE] of the right length", pause(line.pause)],
      ["voice.cues", "[PAUSE] 0.5 s out", pause(line.pause + (at % 2 ? -0.5 : 0.5))],
    ];
    return [...(word ? ofWord : []), ...(at < lines.length - 1 ? ofPause : [])];
  };
  return [
    ["voice.script", "a good take", { script }],
    ["voice.script", "a line not said", { script: edited(lines[1], (text) => `${text} ${OTHER_LINE}`) }],
    ["voice.script", "a line not in the script", { script: edited(lines[1], () => "") }],
    ["text.banned", "words that are not said", { banned: OTHER_WORDS }],
    ...lines.flatMap(ofLine),
  ];
}

async function measureWords(lines, mix) {
  const stem = `take${made++}`;
  const { file, cues, script } = narration(`${stem}.wav`, lines, mix);
  const captions = Object.entries(captionsOf(cues)).flatMap(([check, trials]) =>
    Object.entries(trials).map(([trial, list]) => ({ check, trial, file: srt(`${stem}.v${made++}.srt`, list) })),
  );
  const files = [file, ...captions.map(({ file }) => file)];
  const plans = plansOf(lines, script);
  const settings = [{}, ...plans.map(([, , plan]) => ({ plan, deep: true }))];
  const [quick, ...reports] = await judgedBy(engine, files, settings);
  const [deep] = reports;
  for (const { check, trial, file } of captions) {
    const row = rowOf(assetOf(check === "captions.sync" ? quick : deep, file), check);
    count(`${check}: ${trial}`, row);
    if (trial === "0.8 s late") note("Offset of the captions, s", row.measured.offset_s - 0.8);
    if (trial === "in time") count("captions.sync: in time, deep", rowOf(assetOf(deep, file), check));
  }
  for (const [at, [check, trial]] of plans.entries()) {
    const row = rowOf(assetOf(reports[at], file), check);
    // The script's only warnings are of the captions that were planted beside it.
    count(`${check}: ${trial}`, check === "voice.script" && row.result === "warn" ? { ...row, result: "pass" } : row);
  }
}

/** Two lines differ by nature, so a planted change is measured against the same two without it. */
async function measureTone([first, second]) {
  const plan = { script: `${first.text}. [RISE] [PIVOT] ${second.text}.` };
  const measured = async (filter) => {
    const { file } = narration(`tone${made++}.wav`, [first, { ...second, filter }]);
    const { cues } = rowOf(assetOf(await engine.check([file], { plan }), file), "voice.cues").measured;
    return cues.map((cue) => parseFloat(cue.measured));
  };
  const [plain, changed] = [await measured("volume=-6dB"), await measured(`${pitched(3)},volume=-10dB`)];
  note("A rise of 3 semitones, semitones", changed[0] - plain[0] - 3);
  note("A pivot of 4 dB, dB", changed[1] - plain[1] - 4);
}

async function rowFor(check, lines, mix) {
  const { file } = narration(`mix${made++}.wav`, lines, mix);
  return rowOf(assetOf(await engine.check([file], { plan: { require: [check] } }), file), check);
}

for (const [at, lines] of takes.entries()) {
  const music = beds[at % beds.length];
  for (const mix of [{}, { music, marginLu: BED_LU }]) await measureWords(lines, mix);
  await measureTone(lines.toSorted((a, b) => a.text.length - b.text.length));
  for (const [turn, marginLu] of MARGINS_LU.entries()) {
    const row = await rowFor("sound.ducking", lines, { music: beds[(at + turn) % beds.length], marginLu });
    count(`sound.ducking: ${marginLu < BED_LU ? "3 or 7" : "13 or 17"} LU above the bed`, row);
    note("Margin over the bed, LU", row.measured?.margin_lu - marginLu);
  }
}
for (const [at, lines] of speakers.entries()) {
  const other = speakers[(at + 1) % speakers.length];
  for (const mix of [{}, { music: beds[at % beds.length], marginLu: BED_LU }]) {
    count("voice.consistency: one speaker", await rowFor("voice.consistency", paused(lines), mix));
    if (other === lines) continue;
    const both = paused([...lines.slice(0, 3), ...other.slice(0, 3)]);
    count("voice.consistency: two speakers", await rowFor("voice.consistency", both, mix));
  }
}
await engine.close();

console.table(Object.fromEntries(Object.entries(results).sort(([a], [b]) => a.localeCompare(b))));
for (const [measure, all] of Object.entries(errors)) {
  const sorted = all.toSorted((a, b) => a - b);
  console.log(`${measure}: median error ${middle(sorted).toFixed(2)}, largest ${sorted.at(-1).toFixed(2)}`);
}
