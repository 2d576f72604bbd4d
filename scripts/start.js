// Installs what is missing, builds the site, and serves it. Arguments go to `vera serve`.
import { run } from "./lib/run.js";

console.error("Building Vera. The first build takes several minutes.");
run(process.execPath, ["scripts/build.js"]);
run(process.execPath, ["www/cli/vera.js", "serve", ...process.argv.slice(2)]);
