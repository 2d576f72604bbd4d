import assert from "node:assert/strict";
import { test } from "node:test";
import { loadProbe } from "../support/probe.js";

const KERNELS = ["narrow", "pick_of_two", "pick_of_four", "running_totals", "add_steps", "curvature", "count_outside"];

test("in wasm, every SIMD kernel gives the bytes of its plain version", () => {
  const probe = loadProbe();
  for (let seed = 0; seed < 3000; seed++) {
    const bits = probe.kernels_that_differ(seed);
    const names = KERNELS.filter((_, kernel) => bits & (1 << kernel));
    assert.equal(bits, 0, `seed ${seed}: ${names}`);
  }
});
