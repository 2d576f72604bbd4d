import { once } from "node:events";
import { parseArgs } from "node:util";
import { serveSite } from "./site.ts";
import { CommandError } from "./usage.ts";

const USUAL_PORT = 4173;

export const SERVE_HELP = `vera serve [--port N] [--models DIR]
  Serves the page to this computer, on port ${USUAL_PORT} or else a free one.`;

export async function serve(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { port: { type: "string" }, models: { type: "string" } } });
  const port = Number(values.port ?? USUAL_PORT);
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new CommandError("--port is a number up to 65535.");
  const site = await serveSite(port, values.models).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    if (values.port !== undefined) throw new CommandError(`port ${port} is in use.`);
    return serveSite(0, values.models);
  });
  console.log(`Vera is at ${site.url}`);
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  site.close();
  return 0;
}
