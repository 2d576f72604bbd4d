/** One request to the judge, through its maker's SDK. Retrying is the caller's: an SDK waits as long as it is told to. */
import type { Briefing } from "#core";

const MAX_ANSWER_TOKENS = 8192;
/** Longer than any time-out that the settings allow, so that the caller's is the only one. */
const SDK_TIMEOUT_MS = 3_601_000;

interface ClientOptions {
  apiKey: string;
  maxRetries: number;
  timeout: number;
  dangerouslyAllowBrowser: boolean;
  fetchOptions: { redirect: "error" };
}

export interface Question {
  briefing: Briefing;
  /** JPEGs, as data URLs. */
  pictures: { id: number; url: string }[];
  key: string | undefined;
  signal: AbortSignal;
}

/** The answer's text, or undefined when the model declines. */
export function ask(question: Question): Promise<string | undefined> {
  return question.briefing.api === "anthropic" ? askAnthropic(question) : askOpenAi(question);
}

/** Local servers want no key, and the SDKs want one. The key goes to the endpoint alone, never after a redirect. */
function clientOptions({ key }: Question): ClientOptions {
  const fetchOptions = { redirect: "error" } as const;
  return { apiKey: key ?? "none", maxRetries: 0, timeout: SDK_TIMEOUT_MS, dangerouslyAllowBrowser: true, fetchOptions };
}

async function askAnthropic(question: Question): Promise<string | undefined> {
  const { briefing, pictures, signal } = question;
  const { default: Anthropic } = await import("@anthropic-ai/sdk");
  const shown = pictures.flatMap(({ id, url }) => [
    { type: "text", text: `Picture ${id}` } as const,
    {
      type: "image",
      source: { type: "base64", media_type: "image/jpeg", data: url.slice(url.indexOf(",") + 1) },
    } as const,
  ]);
  const baseURL = briefing.url.replace(/\/v1(\/messages)?\/?$/, "");
  const message = await new Anthropic({ ...clientOptions(question), baseURL }).messages.create(
    {
      model: briefing.model,
      max_tokens: MAX_ANSWER_TOKENS,
      system: briefing.instructions,
      messages: [{ role: "user", content: [...shown, { type: "text", text: briefing.brief }] }],
    },
    { signal },
  );
  if (message.stop_reason === "refusal") return undefined;
  return message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

async function askOpenAi(question: Question): Promise<string | undefined> {
  const { briefing, pictures, signal } = question;
  const { default: OpenAI } = await import("openai");
  const shown = pictures.flatMap(({ id, url }) => [
    { type: "text", text: `Picture ${id}` } as const,
    { type: "image_url", image_url: { url } } as const,
  ]);
  const baseURL = briefing.url.replace(/\/chat\/completions\/?$/, "");
  // A local server allows only the headers that it knows across origins, so the SDK's telemetry headers are left off.
  const plainFetch: typeof fetch = (url, request) => {
    const headers = [...new Headers(request?.headers)].filter(([name]) => !name.startsWith("x-stainless"));
    return fetch(url, { ...request, headers: headers.filter(([name]) => name !== "user-agent") });
  };
  const client = new OpenAI({ ...clientOptions(question), baseURL, fetch: plainFetch });
  const { choices } = await client.chat.completions.create(
    {
      model: briefing.model,
      max_completion_tokens: MAX_ANSWER_TOKENS,
      response_format: { type: "json_object" },
      messages: [
        { role: "system", content: briefing.instructions },
        { role: "user", content: [...shown, { type: "text", text: briefing.brief }] },
      ],
    },
    { signal },
  );
  const [choice] = choices;
  return choice?.message.refusal || choice?.finish_reason === "content_filter"
    ? undefined
    : (choice?.message.content ?? "");
}
