// A job's records from the pipeline that made it.

/** Records that pass, with a signal for each of `scores`. Its threshold is 0.7. */
export function standards(scores = {}) {
  const agentVerdicts = [1, 2, 3, 4, 5, 6].map((number) => ({ agent: `agent${number}`, verdict: "APPROVED" }));
  return {
    council: { status: "APPROVED", agentVerdicts },
    quality: { overallScore: 7.4, uniquenessScore: 6.9 },
    signals: Object.entries(scores).map(([name, score]) => ({ name, score, threshold: 0.7 })),
  };
}
