import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const SITE = fileURLToPath(new URL("../../dist", import.meta.url));

export interface Site {
  url: string;
  close(): void;
}

/** Serves the built page on loopback. Port 0 picks a free one. */
export async function serveSite(port: number): Promise<Site> {
  const server = createServer(sirv(SITE, { dev: true, etag: true }));
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
