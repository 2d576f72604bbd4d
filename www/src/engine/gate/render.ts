/** Draws an email or an article for the judge. It needs a document, so a stage asks the page's thread for it. */
import { newCanvas } from "../canvas.ts";

const WIDTH = 720;
const SHEET_HEIGHT = 1280;
const BASE_STYLE = "font: 16px/1.5 sans-serif; color: #000; padding: 8px; box-sizing: border-box";

/** A browser runs no script in an SVG image, and fetches nothing for it. Pictures among `files` are put in. */
export async function renderHtml(html: string, sheets: number, files: readonly File[]): Promise<Blob[]> {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const image of page.images) {
    const name = image.getAttribute("src")?.split(/[?#]/)[0]?.split("/").pop();
    const file = files.find((file) => name === file.name || name === encodeURIComponent(file.name));
    if (file) image.src = await dataUrl(file);
  }
  dropWhatXmlRefuses(page);
  page.documentElement.style.cssText = `${BASE_STYLE}; ${page.documentElement.style.cssText}`;
  const size = `width="${WIDTH}" height="${sheets * SHEET_HEIGHT}"`;
  const content = new XMLSerializer().serializeToString(page.documentElement).replace(/[^\P{Cc}\t\n\r]/gu, " ");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${content}</foreignObject></svg>`;
  const picture = new Image();
  picture.src = await dataUrl(new Blob([svg], { type: "image/svg+xml" }));
  await picture.decode();
  const drawn = Array.from({ length: sheets }, (_, index) => sheet(picture, index));
  const last = Math.max(0, drawn.findLastIndex(hasInk));
  return Promise.all(drawn.slice(0, last + 1).map(({ canvas }) => canvas.convertToBlob({ type: "image/jpeg" })));
}

/** Mail programs' markup is full of comments, prefixed tags and odd attributes, which an SVG cannot hold. */
function dropWhatXmlRefuses(page: Document): void {
  const isPlainName = (name: string): boolean => /^(?!xmlns)[a-z][\w-]*$/i.test(name);
  const walker = page.createTreeWalker(page.documentElement, NodeFilter.SHOW_COMMENT);
  const comments: Node[] = [];
  while (walker.nextNode()) comments.push(walker.currentNode);
  for (const comment of comments) comment.parentNode?.removeChild(comment);
  for (const element of page.querySelectorAll("*")) {
    for (const name of element.getAttributeNames()) if (!isPlainName(name)) element.removeAttribute(name);
    if (element.localName === "template") element.remove();
    else if (!isPlainName(element.localName)) element.replaceWith(...element.childNodes);
  }
}

function sheet(picture: HTMLImageElement, index: number): OffscreenCanvasRenderingContext2D {
  const context = newCanvas(WIDTH, SHEET_HEIGHT, { willReadFrequently: true });
  context.fillStyle = "#fff";
  context.fillRect(0, 0, WIDTH, SHEET_HEIGHT);
  context.drawImage(picture, 0, -index * SHEET_HEIGHT);
  return context;
}

function hasInk(context: OffscreenCanvasRenderingContext2D): boolean {
  const pixels = new Uint32Array(context.getImageData(0, 0, WIDTH, SHEET_HEIGHT).data.buffer);
  return pixels.some((pixel) => pixel !== pixels[0]);
}

export function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
