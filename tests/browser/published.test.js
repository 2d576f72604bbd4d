// Fetching the published copy and an article's links, from servers that the test starts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { listen, openEngine } from "../support/browser.js";
import { ffmpeg, write } from "../support/media.js";
import { assertResult, rowOf } from "../support/report.js";

const master = ffmpeg("master.png", "-f", "lavfi", "-i", "testsrc2=s=320x180", "-frames:v", 1);
const bytes = readFileSync(master);
const altered = Buffer.concat([bytes.subarray(0, -1), Buffer.from([bytes.at(-1) ^ 1])]);
let current = bytes;

const ROUTES = {
  "/same": (response) => response.end(bytes),
  "/packed": (response) => response.setHeader("content-encoding", "gzip").end(gzipSync(bytes)),
  "/moved": (response) => response.writeHead(302, { location: "/same" }).end(),
  "/cached": (response) => response.setHeader("cache-control", "max-age=3600").end(current),
  "/altered": (response) => response.end(altered),
  "/short": (response) => response.end(bytes.subarray(0, 100)),
  "/empty": (response) => response.writeHead(204).end(),
  "/endless": (response) => response.write(Buffer.concat([bytes, bytes])),
  "/broken": (response) => response.setHeader("content-length", bytes.length).write("x", () => response.destroy()),
  "/private": (response) => response.writeHead(403).end(),
  "/unwell": (response) => response.writeHead(503).end(),
  "/shy": (response) => (response.removeHeader("access-control-allow-origin"), response.end(bytes)),
  "/blog/post": (response) => response.end("<h1>Tea &amp; cake</h1>"),
  "/blog/soft": (response) => response.end("<h1>Not found</h1>"),
  "/blog/about": (response, { method }) => response.writeHead(method === "HEAD" ? 405 : 200).end(),
};

let engine, cdn, hangsUp;
const requested = [];
before(async () => {
  engine = await openEngine();
  cdn = await listen((request, response) => {
    requested.push(request.url);
    response.setHeader("access-control-allow-origin", "*");
    (ROUTES[request.url.split("?")[0]] ?? (() => response.writeHead(404).end()))(response, request);
  });
  hangsUp = await listen((request) => request.socket.destroy());
});
after(() => Promise.all([engine, cdn, hangsUp].map((server) => server.close())));

const published = (url, gate) => engine.check([master], { plan: { published: { url } }, gate });
const said = (report, check) =>
  rowOf(report.assets[0], check)
    .findings.map(({ message }) => message)
    .join("\n");

test("only the master's very bytes pass, and each miss is told from the others", async (t) => {
  const cases = [
    ["/same", "CLEARED", /^$/],
    ["/packed", "CLEARED", /^$/],
    ["/moved", "CLEARED", /^$/],
    ["/altered", "FAILED", /same length, but another SHA-256/],
    ["/short", "FAILED", /has 100 bytes/],
    ["/empty", "FAILED", /has 0 bytes/],
    ["/endless", "FAILED", /longer than the master/],
    ["/gone", "FAILED", /is missing \(HTTP 404\)/],
    ["/broken", "UNCERTAIN", /broke off|gave no answer/],
    ["/private", "UNCERTAIN", /private or missing/],
    ["/unwell", "UNCERTAIN", /HTTP 503/],
    ["/shy", "UNCERTAIN", /refuses cross-origin/],
  ];
  for (const [path, status, message] of cases) {
    await t.test(path, async () => {
      const report = await published(`${cdn.origin}${path}?token=hush`);
      assert.equal(report.gate.status, status);
      assert.match(said(report, "file.published"), message);
      assert.doesNotMatch(JSON.stringify(report), /hush/);
    });
  }
  const report = await published(`${hangsUp.origin}/same`);
  assert.match(said(report, "file.published"), /gave no answer/);
  assert.deepEqual([report.gate.proceed, report.gate.escalation.checks], [false, ["file.published"]]);
});

test("a re-check fetches the copy again, past the browser's cache", async () => {
  const previous = await published(`${cdn.origin}/cached`);
  assertResult(previous.assets[0], "file.published", "pass");
  current = altered;
  assertResult((await published(`${cdn.origin}/cached`, { previous })).assets[0], "file.published", "fail");
});

test("a downloaded copy stands in for one that the browser may not read", async () => {
  const given = async (content, path) => {
    const digest = (data) => window.vera.digestCopy(new File([new Uint8Array(data)], "copy.png"));
    const copies = [await engine.page.evaluate(digest, [...content])];
    return rowOf((await published(cdn.origin + path, { copies })).assets[0], "file.published").result;
  };
  assert.deepEqual(
    [await given(bytes, "/shy"), await given(altered, "/shy"), await given(bytes, "/gone")],
    ["warn", "fail", "fail"],
  );
});

test("an article's address and links are fetched only on demand", async () => {
  const check = (links, article, require = ["copy.links"]) => {
    const post = write("post.md", `# Tea & cake\n\n${links.map((link) => `[Read](${link})`).join("\n\n")}\n`);
    return engine.check([post], { plan: { require, published: { article: cdn.origin + article } } });
  };
  requested.length = 0;
  assert.equal(
    rowOf((await check([`${cdn.origin}/gone`], "/blog/post", [])).assets[0], "copy.links").result,
    "not_run",
  );
  assert.deepEqual(requested, []);

  assertResult((await check(["about", "/moved", "/unsubscribe"], "/blog/post")).assets[0], "copy.links", "pass");
  assert.ok(requested.includes("/blog/about") && !requested.includes("/unsubscribe"));
  const dead = assertResult((await check(["about", "/gone"], "/blog/post")).assets[0], "copy.links", "fail");
  assert.deepEqual(
    dead.findings.map(({ line }) => line),
    [5],
  );
  const bare = write("bare.md", `See ${cdn.origin}/gone. Run \`curl ${cdn.origin}/private\`.\n`);
  assert.match(
    said(await engine.check([bare], { plan: { require: ["copy.links"] } }), "copy.links"),
    /^[^\n]*gone is missing[^\n]*$/,
  );
  const unread = await check(["/shy", `${hangsUp.origin}/`], "/blog/post");
  assert.equal(unread.gate.status, "UNCERTAIN");
  assert.match(said(unread, "copy.links"), /refuses cross-origin.*gave no answer/s);
  assert.match(said(await check([], "/blog/soft"), "copy.links"), /does not hold the headline/);
  assertResult((await check([], "/blog/gone")).assets[0], "copy.links", "fail");
});
