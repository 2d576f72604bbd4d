import { parseArgs } from "node:util";
import { listFiles, requireFile } from "./files.ts";
import { handOver, withEngine } from "./session.ts";
import { CommandError } from "./usage.ts";

const EXIT = { pass: 0, pass_with_warnings: 0, fail: 1, incomplete: 3 };
try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      profile: { type: "string" },
      plan: { type: "string" },
      deep: { type: "boolean" },
      json: { type: "boolean" },
    },
  });
  const given = listFiles(positionals.slice(1));
  const report = await withEngine(async (page) => {
    const files = await handOver(
      page,
      given.map((file) => file.location),
    );
    const plans = await handOver(page, values.plan ? [requireFile(values.plan)] : []);
    return page.evaluate(
      async ({ files, plans, paths, profile, deep }) => {
        const plan = plans[0] && (await window.vera.readPlan(plans[0]));
        const named = files.map((file, index) => ({ file, path: paths[index] ?? file.name }));
        return JSON.stringify(await window.vera.check(named, { plan, profile, deep }), null, 2);
      },
      { files, plans, paths: given.map((file) => file.path), profile: values.profile, deep: values.deep },
    );
  });
  console.log(report);
  process.exitCode = EXIT[(JSON.parse(report) as { verdict: keyof typeof EXIT }).verdict];
} catch (error) {
  console.error(error instanceof CommandError ? `vera: ${error.message}` : error);
  process.exitCode = 2;
}
