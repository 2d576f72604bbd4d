// What each way of getting at a decoded frame's pixels costs: `node tests/bench/frame-copy.js [firefox|chromium]`.
import { readFileSync } from "node:fs";
import { openEngine } from "../support/browser.js";
import { openFirefox } from "../support/firefox.js";
import { clip } from "../support/media.js";
import { median } from "./figures.js";

const FRAMES = 60;
/** An access unit delimiter, which starts each frame of the bare H.264 stream. */
const DELIMITER = Buffer.from([0, 0, 0, 1, 9]);

/** Runs in a worker. The ways take turns, frame by frame, so a busy computer slows them alike. */
async function measure(packets) {
  const [width, height] = [1920, 1080];
  const room = new Uint8Array(new WebAssembly.Memory({ initial: 200 }).buffer);
  const canvas = (options) => new OffscreenCanvas(width, height).getContext("2d", { alpha: false, ...options });
  const readBack = (context, image) => {
    context.drawImage(image, 0, 0);
    room.set(context.getImageData(0, 0, width, height).data);
  };
  const [software, usual] = [canvas({ willReadFrequently: true }), canvas()];
  const ways = {
    "copyTo, in the frame's own format (Vera's way)": (frame) => frame.copyTo(room),
    "copyTo, as RGBX": (frame) => frame.copyTo(room, { format: "RGBX" }),
    "a software canvas": (frame) => readBack(software, frame),
    "an ordinary canvas": (frame) => readBack(usual, frame),
    "a bitmap on a software canvas": async (frame) => readBack(software, await createImageBitmap(frame)),
  };
  const names = Object.keys(ways);
  const costs = names.map(() => []);
  let [turn, format] = [0];
  for (let round = 0; round < 2; round++) {
    for (const packet of packets.keys().filter((index) => index % 10 === 0)) {
      // Ten frames are decoded first, so the decoder is at rest while they are timed.
      const frames = [];
      const decoder = new VideoDecoder({ output: (frame) => frames.push(frame), error: reportError });
      decoder.configure({ codec: "avc1.640028", hardwareAcceleration: "prefer-software" });
      for (const [timestamp, data] of packets.slice(packet, packet + 10).entries()) {
        decoder.decode(new EncodedVideoChunk({ type: timestamp ? "delta" : "key", timestamp, data }));
      }
      await decoder.flush();
      for (const frame of frames) {
        const way = turn++ % names.length;
        const start = performance.now();
        await ways[names[way]](frame);
        costs[way].push(performance.now() - start);
        ({ format } = frame);
        frame.close();
      }
      decoder.close();
    }
  }
  return { format, times: names.map((name, way) => [name, costs[way]]) };
}

async function inWorker([code, encoded]) {
  const script = `onmessage = ({ data }) => (${code})(data).then(postMessage, reportError)`;
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  worker.postMessage(encoded.map((packet) => Uint8Array.from(atob(packet), (byte) => byte.charCodeAt(0))));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

const options = ["-an", "-g", 10, "-crf", 30, "-x264-params", "aud=1:scenecut=0"];
const stream = readFileSync(clip("frames.h264", { seconds: FRAMES / 30, rate: 30, size: "1920x1080", options }));
const packets = [];
for (let start = 0, end; start >= 0; start = end) {
  end = stream.indexOf(DELIMITER, start + 1);
  packets.push(stream.toString("base64", start, end < 0 ? undefined : end));
}

const name = process.argv[2] ?? "firefox";
const browser = await (name === "chromium" ? openEngine() : openFirefox());
try {
  const { format, times } = await browser.page.evaluate(inWorker, [String(measure), packets]);
  const costs = times.map(([way, each]) => [way, median(each)]);
  console.log(`${name} gives ${format} frames. Median cost of a 1080p frame:`);
  for (const [way, ms] of costs)
    console.log(`${ms.toFixed(1).padStart(7)} ms  ${(ms / costs[0][1]).toFixed(2)}×  ${way}`);
} finally {
  await browser.close();
}
