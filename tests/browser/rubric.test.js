// The rubric, on JSON and on PDF.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { listen, openEngine } from "../support/browser.js";
import { write } from "../support/media.js";
import { assertResult, rowOf } from "../support/report.js";

const RESULTS = { id: "R1", text: "Results hold a real figure", assert: { section: "Results", has_number: true } };
const ADVICE = { id: "R2", text: "Advice is given", assert: { section: "Advice", no_placeholders: true } };
const TONE = { id: "T1", text: "The tone is calm", score: 9, evidence: "Clicks rose to 1,204 in the first week." };

let engine;
const requested = [];
before(async () => {
  engine = await openEngine();
  engine.page.context().on("request", (request) => requested.push(request.url()));
});
after(() => engine.close());

async function review(file, ...criteria) {
  return (await engine.check([file], { plan: { rubric: { criteria } } })).assets[0];
}

const faults = (asset) =>
  rowOf(asset, "review.rubric")
    .findings.map(({ message }) => message)
    .join("\n");

/** A PDF as a browser prints it: a narrow column, with a date, a title and page numbers in the margins. */
async function printed(name, html, displayHeaderFooter = true) {
  const page = await engine.browser.newPage();
  await page.setContent(`<title>Week 12</title><body style="width: 12em">${html}`);
  const pdf = await page.pdf({ displayHeaderFooter, margin: { top: "2cm", bottom: "2cm" } });
  await page.close();
  return write(name, pdf);
}

test("a JSON report is held to its sections, and to the count that its address shows", async (t) => {
  let live = ["tea", "cake"];
  const api = await listen((_, response) =>
    response.setHeader("access-control-allow-origin", "*").end(JSON.stringify({ keywords: live })),
  );
  t.after(api.close);
  const applied = { id: "A1", assert: { applied: { url: api.origin, pointer: "/keywords", intended: "/added" } } };
  const report = (advice) =>
    write("weekly.json", JSON.stringify({ results: TONE.evidence, advice, added: ["tea", "cake"] }));
  const row = assertResult(
    await review(report("Spend more."), RESULTS, ADVICE, TONE, applied),
    "review.rubric",
    "pass",
  );
  assert.equal(row.measured.overall, 9);

  live = ["tea"];
  const bad = await review(report("N/A"), RESULTS, ADVICE, TONE, applied);
  assert.match(faults(bad), /^R2 .* holds only “N\/A”\.\nA1 fails: 2 were intended, and .* shows 1 applied\.$/);
  assert.equal(rowOf(bad, "review.rubric").measured.overall, 0);
  assert.ok(rowOf(bad, "review.rubric").findings.every(({ fix }) => fix));
  assert.ok(!requested.some((url) => /pdf/.test(url)), "pdf.js was loaded without a PDF");
});

test("a PDF's sections and quotations are read across lines and pages", async () => {
  const html = `<h1>Weekly report</h1><h2>Results</h2><p style="break-before: page">${TONE.evidence}</p>
    <h2>Advice</h2><p>Spend more on what works, and less on what does not.</p>`;
  const pdf = await printed("weekly.pdf", html);
  assert.equal((await review(pdf, RESULTS, ADVICE, TONE)).verdict, "pass");
  assert.ok(requested.some((url) => /pdf/.test(url)));
  assert.match(faults(await review(pdf, { ...TONE, evidence: "Clicks rose to 1,205" })), /is not in the asset/);
  assert.match(
    faults(await review(pdf, { ...TONE, score: 7, problem: "It boasts" })),
    /scores 7; it needs 8\. It boasts/,
  );
});

test("a PDF's page number is no figure, and fills no empty section", async () => {
  const html = `<h2>Results</h2><p>Clicks rose a good deal, as they often do.</p>
    <h2 style="break-before: page">Advice</h2><p>N/A</p>`;
  assert.match(
    faults(await review(await printed("vague.pdf", html), RESULTS, ADVICE)),
    /no figure.*holds only “N\/A”/s,
  );
});

test("a PDF that is damaged, or holds no text, never passes", async () => {
  const scan = await printed("scan.pdf", `<div style="border: 5em solid grey"></div>`, false);
  assertResult(await review(scan, TONE), "review.rubric", "uncertain");
  assert.match(faults(await review(scan, RESULTS)), /holds no text/);
  const cut = await review(write("cut.pdf", readFileSync(scan).subarray(0, 600)), TONE);
  assert.match(assertResult(cut, "file.decode", "fail").findings[0].message, /The PDF is damaged/);
  assertResult(cut, "review.rubric", "not_run");
});
