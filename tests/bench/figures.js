// Gathering and printing a benchmark's figures.
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

/** Runs the contenders in turn, round after round, so that a noisy minute hurts all alike. Gives each one's median run. */
export async function race(contenders, rounds) {
  const runs = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) runs[name].push(await contender());
  }
  const middle = (list) => list.find(({ seconds }) => seconds === median(list.map((run) => run.seconds)));
  return Object.fromEntries(Object.entries(runs).map(([name, list]) => [name, middle(list)]));
}

/** Tells of a figure that is past its target, and makes the run exit with 1. */
export function expect(isMet, target) {
  if (isMet) return;
  console.error(`Missed: ${target}.`);
  process.exitCode = 1;
}

export function printTable(head, rows) {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${lines.join("\n")}`);
}
