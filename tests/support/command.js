// The command line, as a pipeline runs it.
import { execFile } from "node:child_process";
import { ROOT } from "./browser.js";

export const VERA = `${ROOT}www/cli/vera.js`;

/** Gives `{ status, stdout, stderr }`. `script` names another copy of the command. */
export function vera(args, { script = VERA, env, ...options } = {}) {
  const settings = { maxBuffer: Infinity, env: { ...process.env, ...env }, ...options };
  return new Promise((resolve) => {
    execFile(process.execPath, [script, ...args], settings, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
