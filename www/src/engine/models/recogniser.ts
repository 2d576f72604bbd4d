/** Runs Whisper on a window of sound, and gives its tokens with their times, probabilities and rivals. */
import {
  LogitsProcessor,
  LogitsProcessorList,
  type FeatureExtractor,
  type PreTrainedModel,
  type PreTrainedTokenizer,
  type Tensor,
} from "@huggingface/transformers";
import type { RecognisedToken } from "#core";
import { StageFault } from "../fault.ts";
import { unusableModel } from "./runtime.ts";

const SAMPLE_RATE = 16_000;
/** The encoder gives one state for this many samples. */
const SAMPLES_A_STATE = 320;
/** More than anyone says, even in a script that takes three tokens a letter. It stops a model that repeats itself. */
const TOKENS_A_SECOND = { english: 8, other: 20 };
const MOST_TOKENS = 440;
const LEAST_RIVAL = 0.002;

interface Whisper {
  name: string;
  model: PreTrainedModel;
  tokenizer: PreTrainedTokenizer;
  features: FeatureExtractor;
  mayUseGpu: boolean;
}

interface WhisperConfig {
  decoder_start_token_id: number;
  eos_token_id: number;
  no_timestamps_token_id: number;
  lang_to_id?: Record<string, number>;
  task_to_id?: Record<string, number>;
}

/** Shows `watch` the logits of each step, after the model's own rules have changed them. */
function watching(watch: (logits: Float32Array) => void): LogitsProcessorList {
  class Watcher extends LogitsProcessor {
    override _call(_ids: bigint[][], logits: Tensor): Tensor {
      watch(logits.data as Float32Array);
      return logits;
    }
  }
  const list = new LogitsProcessorList();
  list.push(new Watcher());
  return list;
}

/** The probabilities of the likelier tokens. */
function softmax(logits: Float32Array): Map<number, number> {
  const highest = logits.reduce((most, logit) => Math.max(most, logit));
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit - highest), 0);
  const least = Math.min(highest, highest + Math.log(LEAST_RIVAL * total));
  const likely = new Map<number, number>();
  logits.forEach((logit, token) => logit >= least && likely.set(token, Math.exp(logit - highest) / total));
  return likely;
}

/**
 * A step's attention shows where the token that it predicts is said, so the first word's step is the prompt's last.
 * The library leaves that step out, which loses the first word's length. The method is private: its version is pinned.
 */
function timeFromLastPromptToken(model: PreTrainedModel): void {
  type Extract = (outputs: unknown, heads: unknown, frames: number, precision: number, promptLength: number) => Tensor;
  const inner = model as unknown as { _extract_token_timestamps: Extract };
  const extract = inner._extract_token_timestamps.bind(inner);
  inner._extract_token_timestamps = (outputs, heads, frames, precision, promptLength) =>
    extract(outputs, heads, frames, precision, promptLength - 1);
}

export class Recogniser {
  readonly #whisper: Whisper;
  readonly #config: WhisperConfig;
  #language: string | undefined;

  /** Without a language, a multilingual model tells it from the first window. */
  constructor(whisper: Whisper, language: string | undefined) {
    this.#whisper = whisper;
    timeFromLastPromptToken(whisper.model);
    this.#config = whisper.model.generation_config as unknown as WhisperConfig;
    const languages = this.#config.lang_to_id;
    if (language && !(languages ? `<|${language}|>` in languages : language === "en")) {
      const remedy = languages
        ? "Give the plan's `language` as a two-letter code that Whisper knows, such as “de”."
        : "Choose a multilingual model, such as whisper-tiny (--whisper, or in the settings).";
      throw new StageFault("unsupported", `The speech model, ${whisper.name}, does not know “${language}”. ${remedy}`);
    }
    this.#language = languages ? language : "en";
  }

  get language(): string {
    return this.#language ?? "en";
  }

  async recognise(sound: Float32Array): Promise<RecognisedToken[]> {
    const { input_features: inputs } = (await this.#whisper.features(sound)) as { input_features: Tensor };
    this.#language ??= await this.#detectLanguage(inputs);
    const { decoder_start_token_id, eos_token_id, no_timestamps_token_id, lang_to_id, task_to_id } = this.#config;
    const task = [lang_to_id?.[`<|${this.#language}|>`], task_to_id?.transcribe].filter((id) => id !== undefined);
    const prompt = [decoder_start_token_id, ...task, no_timestamps_token_id];
    const rate = TOKENS_A_SECOND[this.#language === "en" ? "english" : "other"];
    const steps: Map<number, number>[] = [];
    const output = (await this.#generate({
      inputs,
      decoder_input_ids: prompt,
      max_new_tokens: Math.min(MOST_TOKENS, 8 + Math.round((rate * sound.length) / SAMPLE_RATE)),
      num_frames: Math.ceil(sound.length / SAMPLES_A_STATE),
      return_token_timestamps: true,
      logits_processor: watching((logits) => steps.push(softmax(logits.fill(-Infinity, eos_token_id + 1)))),
    })) as { sequences: Tensor; token_timestamps: Tensor };
    const ids = Array.from(output.sequences.data as BigInt64Array, Number).slice(prompt.length);
    const starts = (output.token_timestamps.data as Float32Array).subarray(prompt.length - 1);
    return this.#tokens(
      ids.filter((id) => id !== eos_token_id),
      starts,
      steps,
    );
  }

  async close(): Promise<void> {
    await this.#whisper.model.dispose();
  }

  #generate(options: Record<string, unknown>): Promise<unknown> {
    return this.#whisper.model.generate(options).catch((error: unknown) => {
      // A crash is tried again on the processor, and only there is the model to blame.
      throw this.#whisper.mayUseGpu ? error : unusableModel(`speech (${this.#whisper.name})`, error);
    });
  }

  async #detectLanguage(inputs: Tensor): Promise<string | undefined> {
    let languages = Object.entries(this.#config.lang_to_id ?? {});
    await this.#generate({
      inputs,
      decoder_input_ids: [this.#config.decoder_start_token_id],
      max_new_tokens: 1,
      logits_processor: watching((logits) => {
        languages = languages.sort(([, one], [, other]) => (logits[other] ?? 0) - (logits[one] ?? 0));
      }),
    });
    return languages[0]?.[0].slice("<|".length, -"|>".length);
  }

  #tokens(ids: number[], starts: Float32Array, steps: Map<number, number>[]): RecognisedToken[] {
    const decode = (run: number[]): string =>
      this.#whisper.tokenizer.decode(run, { clean_up_tokenization_spaces: false });
    const tokens: RecognisedToken[] = [];
    let first = 0;
    for (const [step, id] of ids.entries()) {
      const text = decode(ids.slice(first, step + 1));
      // A letter of up to four bytes may be spread over as many tokens.
      if (text.endsWith("\ufffd") && step - first < 3) continue;
      const others = [...(steps[step] ?? [])].filter(([other]) => other !== id && other < this.#config.eos_token_id);
      tokens.push({
        text,
        start: starts[first] ?? 0,
        end: starts[step + 1] ?? 0,
        probability: steps[step]?.get(id) ?? 0,
        rivals: first === step ? others.map(([other, probability]) => [decode([other]), probability]) : [],
      });
      first = step + 1;
    }
    return tokens;
  }
}
