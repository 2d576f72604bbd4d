// Reading a report in assertions.
import assert from "node:assert/strict";
import path from "node:path";

export function assetOf(report, file) {
  const asset = report.assets.find(({ name }) => name === path.basename(file));
  assert.ok(asset, `no asset ${file}`);
  return asset;
}

export function rowOf(asset, check) {
  const row = asset.rows.find((row) => row.check === check);
  assert.ok(row, `${asset.name} has no row ${check}`);
  return row;
}

/** Asserts the row's result, and returns the row. */
export function assertResult(asset, check, result) {
  const row = rowOf(asset, check);
  assert.equal(row.result, result, `${asset.name}: ${JSON.stringify(row)}`);
  return row;
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected} ±${tolerance}`);
}
