// Stand-ins for hardware decoders and for Safari, which cannot be run here. Each must give the software decoder's result.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { clip } from "../support/media.js";
import { assertResult } from "../support/report.js";
import { openRigged } from "../support/rigged.js";

const TAGS = ["-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"];
const shape = { size: "320x180", options: ["-g", 25, ...TAGS] };
const grey = (level, when) => `drawbox=c=0x${level.repeat(3)}:t=fill:enable='between(n,0,45)*${when}(mod(n,4),2)'`;
const files = [
  clip("black.mp4", { ...shape, vf: "drawbox=c=black:t=fill:enable='between(n,40,59)'" }),
  // Expanded twice, the darker grey is past the brightness above which a flash does not count.
  clip("bright-flash.mp4", { ...shape, vf: `${grey("ff", "lt")},${grey("e0", "gte")}` }),
  clip("fine.mp4", shape),
];

const results = ({ verdict, coverage, rows }) => ({
  verdict,
  frames: coverage.frames,
  ...Object.fromEntries(rows.map(({ check, result }) => [check, result])),
});

let site, inSoftware;
before(async () => {
  site = await openRigged();
  inSoftware = (await (await site.visit()).check(files)).assets;
  assertResult(inSoftware[0], "picture.blank", "fail");
  assertResult(inSoftware[1], "picture.flash", "fail");
});
after(() => site.close());

async function assertSameResult(rig, given) {
  const { check, cues } = await site.visit({ rig, given, refused: /ffmpeg/ });
  assert.deepEqual((await check(files)).assets.map(results), inSoftware.map(results));
  assert.ok(cues.now > 0, "the stand-in was never used");
}

test("frames that come as full-range NV12, as Apple's decoders give them, are not expanded again", () =>
  assertSameResult(({ cue, tamper }) => {
    async function onOutput(frame) {
      const { timestamp, duration, visibleRect } = frame;
      const [luma, stored] = [visibleRect.width * visibleRect.height, new Uint8Array(frame.allocationSize())];
      await frame.copyTo(stored);
      const colorSpace = { ...frame.colorSpace.toJSON(), fullRange: true };
      frame.close();
      if (!timestamp) cue("now");
      const chroma = (index) => stored[luma + (index >> 1) + ((index & 1) * luma) / 4];
      const expanded = Uint8ClampedArray.from(stored, (level, index) =>
        index < luma ? ((level - 16) * 255) / 219 : 128 + ((chroma(index - luma) - 128) * 255) / 224,
      );
      const size = { codedWidth: visibleRect.width, codedHeight: visibleRect.height };
      return new VideoFrame(expanded, { format: "NV12", ...size, timestamp, duration, colorSpace });
    }
    tamper("VideoDecoder", { onOutput });
  }));

test("frames with no format are read through a canvas", () =>
  assertSameResult(({ cue }) => {
    const { drawImage } = OffscreenCanvasRenderingContext2D.prototype;
    OffscreenCanvasRenderingContext2D.prototype.drawImage = function (frame, ...place) {
      if (frame.timestamp === 0) cue("now");
      drawImage.call(this, frame, ...place);
    };
    Object.defineProperty(VideoFrame.prototype, "format", { value: null });
  }));

test("a decoder with four frames to lend is never left waiting for one", () =>
  assertSameResult(({ cue, followFrames }) => {
    const { close } = VideoFrame.prototype;
    const loans = new WeakMap();
    followFrames((copy, original) => loans.has(original) && loans.set(copy, loans.get(original)).get(copy).holders++);
    VideoFrame.prototype.close = function () {
      const loan = loans.get(this);
      if (loans.delete(this) && --loan.holders === 0) loan.end();
      close.call(this);
    };
    globalThis.VideoDecoder = class extends VideoDecoder {
      constructor({ output, error }) {
        const [lent, turns] = [new Set(), { last: Promise.resolve() }];
        async function lend(frame) {
          while (lent.size >= 4) await Promise.race(lent);
          const { promise, resolve } = Promise.withResolvers();
          lent.add(promise);
          loans.set(frame, { holders: 1, end: () => (lent.delete(promise), resolve()) });
          if (frame.timestamp === 0) cue("now");
          output(frame);
        }
        super({ error, output: (frame) => (turns.last = turns.last.then(() => lend(frame))) });
        this.turns = turns;
      }

      flush() {
        return super.flush().then(() => this.turns.last);
      }
    };
  }));

function refusingCopies({ cue, followFrames }, from) {
  const { copyTo } = VideoFrame.prototype;
  const onGpu = new WeakSet();
  followFrames((copy, original) => onGpu.has(original) && onGpu.add(copy));
  VideoFrame.prototype.copyTo = function (...given) {
    const isRefused = onGpu.has(this) && (from === 0 ? cue("now") !== null : this.timestamp === from && cue("now"));
    return isRefused ? Promise.reject(new DOMException("Rigged.", "InvalidStateError")) : copyTo.apply(this, given);
  };
  globalThis.VideoDecoder = class extends VideoDecoder {
    constructor({ output, error }) {
      super({ error, output: (frame) => (this.isSoftware || onGpu.add(frame), output(frame)) });
    }

    configure(config) {
      this.isSoftware = config.hardwareAcceleration === "prefer-software";
      super.configure(config);
    }
  };
}

test("frames that will not be copied are decoded again in software", () => assertSameResult(refusingCopies, 0));

test("a copy that fails once, half way, loses nothing", () => assertSameResult(refusingCopies, 2_000_000));
