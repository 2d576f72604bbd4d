/** The trade's terms that findings use, for someone who has never met them. */
const TERMS: [RegExp, string][] = [
  [/\bLUFS\b/, "LUFS is how loud sound seems: nearer to 0 is louder. An LU is one step of it."],
  [/\bLU\b/, "LU is a difference in loudness. 10 LU sounds about twice as loud."],
  [/\bdB(TP|FS)\b/, "In dBFS and dBTP, 0 is the loudest that a file can hold."],
  [/\bUCS-2\b/, "UCS-2 is the encoding that one unusual character forces on a whole text message."],
];

export function gloss(text: string): string | undefined {
  return TERMS.find(([term]) => term.test(text))?.[1];
}
