const KEEP_MS = 60_000;

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

export function downloadJson(name: string, value: unknown): void {
  download(new File([`${JSON.stringify(value, null, 2)}\n`], name, { type: "application/json" }));
}
