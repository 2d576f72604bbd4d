import { defineConfig } from "vite";

export default defineConfig({
  // The tests and the benchmarks start the browser the same way, so that module is an entry too.
  build: { ssr: true, target: "node20", outDir: "dist", rolldownOptions: { input: ["main.ts", "browser.ts"] } },
});
