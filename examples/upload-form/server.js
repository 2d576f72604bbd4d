// An office's upload form, with Vera's built files under /vera/. It keeps nothing: it only says what it was sent.
// Run `node examples/upload-form/server.js [PORT]` after `npm run build`.
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const form = sirv(fileURLToPath(new URL(".", import.meta.url)), { dev: true });
const vera = sirv(fileURLToPath(new URL("../../www/dist", import.meta.url)), { dev: true });

/** The element is a help to the person uploading. The server still makes sure that the report is on these files. */
async function receive(request) {
  const fields = await new Response(Readable.toWeb(request), { headers: request.headers }).formData();
  const report = JSON.parse(fields.get("report"));
  if (!report?.gate.proceed) throw new Error("the job was not cleared");
  const files = fields.getAll("files").filter(({ name }) => !/(^|\.)plan\.json$/i.test(name));
  for (const file of files) {
    const sha256 = createHash("sha256")
      .update(Buffer.from(await file.arrayBuffer()))
      .digest("hex");
    if (!report.assets.some((asset) => asset.sha256 === sha256)) throw new Error(`${file.name} is not in the report`);
  }
  return `Received ${files.map(({ name }) => name).join(", ")}, with the verdict ${report.verdict}.`;
}

const server = createServer((request, response) => {
  if (request.method === "POST") {
    const answer = (status, text) =>
      response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
    receive(request).then(
      (text) => answer(200, text),
      (error) => answer(400, `Refused: ${error.message}.`),
    );
  } else if (request.url.startsWith("/vera/")) {
    vera(Object.assign(request, { url: request.url.slice("/vera".length) }), response);
  } else form(request, response);
});
server.listen(Number(process.argv[2] ?? 8081), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}/`),
);
