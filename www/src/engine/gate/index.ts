export { findEarlierAttempts, lessonsOf, sightingsOf } from "./history.ts";
export { digestCopy, readRecipients, readReport, recordDecision, verifyReport } from "./reports.ts";
export type { Decision, Gate, GateMessage, GateSettings, JudgeSettings, Lessons, Verification } from "#core";
