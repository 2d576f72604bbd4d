import manifest from "../../package.json";
import { CHECK_HELP, check } from "./check.ts";
import { COMMANDS as REPORT_COMMANDS } from "./reports.ts";
import { SERVE_HELP, serve } from "./serve.ts";
import { CommandError } from "./usage.ts";

const USAGE_EXIT = 2;

const COMMANDS = new Map(
  Object.entries({
    check: { help: CHECK_HELP, run: check },
    serve: { help: SERVE_HELP, run: serve },
    ...REPORT_COMMANDS,
  }),
);
const HELP = Array.from(COMMANDS.values(), ({ help }) => help).join("\n\n");

async function main([name = "", ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name);
  if (name === "--version") console.log(manifest.version);
  else if ([name, ...args].some((arg) => arg === "--help" || arg === "-h") || name === "help")
    console.log(command?.help ?? HELP);
  else if (command) return command.run(args);
  else throw new CommandError(`${name ? `there is no command ${name}` : "name a command"}.\n\n${HELP}`);
  return 0;
}

// A reader such as `head` may stop early; the exit status still gives the verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  // Status 1 would say that the files failed, so nothing may be left uncaught.
  const { message, stack } = error as Error;
  console.error(`vera: ${process.env.VERA_DEBUG ? stack : message}`);
  process.exitCode = USAGE_EXIT;
}
