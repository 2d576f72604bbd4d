/** Digests that were worked out to compare files with an earlier check, so that their job need not read them for that again. */
const known = new WeakMap<File, string>();

export function keepDigest(file: File, sha256: string): void {
  known.set(file, sha256);
}

/** Each is given once: a later run reads the file afresh. */
export function takeDigest(file: File | undefined): string | undefined {
  const sha256 = file && known.get(file);
  if (file) known.delete(file);
  return sha256;
}
