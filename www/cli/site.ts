import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { CommandError } from "./usage.ts";

const SITE = fileURLToPath(new URL("../../dist", import.meta.url));
const MODELS_PATH = "/models";

export interface Site {
  url: string;
  close(): void;
}

/** Serves the built page on loopback. Port 0 picks a free one. Files in the `models` folder outrank the site's own. */
export async function serveSite(port: number, models = process.env.VERA_MODELS): Promise<Site> {
  if (models && !statSync(models, { throwIfNoEntry: false })?.isDirectory())
    throw new CommandError(`${models}: no such folder.`);
  const [site, ownModels] = [SITE, models].map((folder) =>
    folder ? sirv(folder, { dev: true, etag: true, brotli: true }) : undefined,
  );
  const server = createServer((request, response) => {
    const { url = "" } = request;
    const fromSite = (): void => site?.(Object.assign(request, { url }), response);
    if (!ownModels || !url.startsWith(`${MODELS_PATH}/`)) return fromSite();
    ownModels(Object.assign(request, { url: url.slice(MODELS_PATH.length) }), response, fromSite);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
