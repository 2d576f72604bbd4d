// Images that FFmpeg cannot write.
import { readFileSync } from "node:fs";
import { write } from "./media.js";

const word = (value) => [value >> 8, value & 0xff];
const segment = (marker, body) => [0xff, marker, ...word(body.length + 2), ...body];

/** A copy of a JPEG whose EXIF data asks for this orientation. */
export function oriented(name, jpeg, orientation) {
  const entry = [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0];
  const exif = segment(0xe1, [...Buffer.from("Exif\0\0MM\0*\0\0\0\x08\0\x01"), ...entry, 0, 0, 0, 0]);
  return write(name, Buffer.concat([Buffer.from([0xff, 0xd8, ...exif]), readFileSync(jpeg).subarray(2)]));
}

/** A CMYK JPEG of two 8 × 8 blocks, as Photoshop stores it: red at the left, and white at the right. */
export function cmyk(name) {
  const inks = [1, 2, 3, 4];
  // Each block has a step in level of 0, 7 or 8 bits (T.81, F.1.2.1) and then ends.
  const steps = { 0: "00", 127: "011111111", "-127": "010000000", 254: "1011111110" };
  const bits = [127, -127, -127, 127, 0, 254, 254, 0].map((step) => `${steps[step]}0`).join("");
  const bytes = bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "1"), 2));
  const parts = [
    [0xff, 0xd8],
    segment(0xee, [...Buffer.from("Adobe"), 0, 100, 0, 0, 0, 0, 0]),
    segment(0xdb, [0, ...Array(64).fill(8)]),
    segment(0xc0, [8, ...word(8), ...word(16), 4, ...inks.flatMap((ink) => [ink, 0x11, 0])]),
    segment(0xc4, [0x00, 0, 3, ...Array(14).fill(0), 0, 7, 8]),
    segment(0xc4, [0x10, 1, ...Array(15).fill(0), 0]),
    segment(0xda, [4, ...inks.flatMap((ink) => [ink, 0]), 0, 63, 0]),
    bytes.flatMap((byte) => (byte === 0xff ? [byte, 0] : [byte])),
    [0xff, 0xd9],
  ];
  return write(name, Buffer.from(parts.flat()));
}

/** A copy of a GIF with its bytes changed in place. */
export function patchedGif(name, gif, patch) {
  const bytes = readFileSync(gif);
  patch(bytes);
  return write(name, bytes);
}
