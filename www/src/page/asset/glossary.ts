/** The trade's terms that findings use, for someone who has never met them. */
const TERMS: [RegExp, string][] = [
  [/\bLUFS\b/, "LUFS is how loud sound seems. Nearer to 0 is louder, and a step of 1 is one LU."],
  [/\bLU\b/, "LU is a difference in loudness. 10 LU sounds about twice as loud."],
  [/\bdB(TP|FS)\b/, "dBFS and dBTP are levels under the most that a file can hold, which is 0."],
  [/\bUCS-2\b/, "UCS-2 is the encoding that one unusual character forces on a whole text message."],
];

export function gloss(text: string): string | undefined {
  return TERMS.find(([term]) => term.test(text))?.[1];
}
