/** Fetches an address as a stranger would get it, and tells apart the ways in which that fails. */
import type { Miss } from "#core";

/** How long a server may say nothing. */
const SILENCE_MS = 20_000;
const AS_A_STRANGER: RequestInit = { cache: "no-store", credentials: "omit", referrerPolicy: "no-referrer" };

/** Gives each chunk of the answer to `take`, until that returns false. Without `take`, only the status is wanted. */
export async function fetchInto(
  url: URL | null,
  take?: (chunk: Uint8Array<ArrayBuffer>) => boolean,
): Promise<Miss | null> {
  if (!url) return "invalid";
  if (take) return attempt(url, "GET", take);
  // Some servers answer HEAD with an error where GET succeeds.
  const miss = await attempt(url, "HEAD");
  return miss && miss !== "no_answer" ? attempt(url, "GET") : miss;
}

export function urlOf(address: string, base?: string | null): URL | null {
  return URL.canParse(address, base ?? undefined) ? new URL(address, base ?? undefined) : null;
}

async function attempt(
  url: URL,
  method: string,
  take?: (chunk: Uint8Array<ArrayBuffer>) => boolean,
): Promise<Miss | null> {
  const stop = new AbortController();
  const request = { ...AS_A_STRANGER, method, signal: stop.signal };
  const patiently = <T>(step: Promise<T>): Promise<T | undefined> => {
    const timer = setTimeout(() => stop.abort(), SILENCE_MS);
    return step.catch(() => undefined).finally(() => clearTimeout(timer));
  };
  try {
    const response = await patiently(fetch(url, request));
    // A browser hides why a request failed, but one that asks to read nothing still succeeds if a server answers.
    if (!response) return (await patiently(fetch(url, { ...request, mode: "no-cors" }))) ? "cross_origin" : "no_answer";
    if (!response.ok) return { status: response.status };
    const reader = response.body?.getReader();
    while (reader && take) {
      const read = await patiently(reader.read());
      if (!read) return "broke_off";
      if (read.done) break;
      if (!take(read.value)) return "too_long";
    }
    return null;
  } finally {
    stop.abort();
  }
}
