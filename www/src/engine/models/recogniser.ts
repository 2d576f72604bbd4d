/** Runs Whisper's encoder on a window of sound, and its decoder a token at a time. The core chooses and times them. */
import { WhisperDecoding, type RecognisedToken, type Recognition, type Step } from "#extra";
import { StageFault } from "../fault.ts";
import { Tensor, unusableModel, type InferenceSession } from "./runtime.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** From the model's three files of settings. */
export interface WhisperSettings {
  d_model: number;
  decoder_attention_heads: number;
  feature_size: number;
  nb_max_frames: number;
  decoder_start_token_id: number;
  eos_token_id: number;
  no_timestamps_token_id: number;
  suppress_tokens?: number[];
  begin_suppress_tokens?: number[];
  alignment_heads?: [layer: number, head: number][];
  lang_to_id?: Record<string, number>;
  task_to_id?: Record<string, number>;
}

interface Whisper {
  name: string;
  settings: WhisperSettings;
  vocabulary: Vocabulary;
  encoder: InferenceSession;
  decoder: InferenceSession;
  mayUseGpu: boolean;
}

type Tensors = Record<string, Tensor>;

const PAST = "past_key_values";

export class Recogniser {
  readonly #whisper: Whisper;
  /** The last window, which may be asked for its language and then for its words. */
  #encoded: { sound: Float32Array; states: Tensor } | undefined;

  constructor(whisper: Whisper) {
    this.#whisper = whisper;
  }

  /** The probability of each language that the model knows. */
  async languages(sound: Float32Array): Promise<[string, number][]> {
    const { lang_to_id, decoder_start_token_id } = this.#whisper.settings;
    if (!lang_to_id) return [["en", 1]];
    const { logits } = await this.#run("decoder", await this.#firstFeeds(sound, [decoder_start_token_id]), ["logits"]);
    const shares = WhisperDecoding.sharesOf(row(logits, 0), Uint32Array.from(Object.values(lang_to_id)));
    return Object.keys(lang_to_id).map((token, at) => [token.slice("<|".length, -"|>".length), shares[at] ?? 0]);
  }

  async recognise(sound: Float32Array, language: string): Promise<Recognition> {
    const { settings, decoder } = this.#whisper;
    const heads = settings.alignment_heads ?? [];
    const feeds = await this.#firstFeeds(sound, this.#prompt(language));
    const decoding = new WhisperDecoding({
      end: settings.eos_token_id,
      suppressed: settings.suppress_tokens ?? [],
      suppressed_first: settings.begin_suppress_tokens ?? [],
      heads: heads.length,
      samples: sound.length,
      is_english: language === "en",
    });
    let wanted = decoder.outputNames.filter((name) => !name.startsWith("decoder_attentions"));
    let outputs = await this.#run("decoder", feeds, wanted);
    // The token for no speech comes just before that for no times.
    const noSpeech = Uint32Array.of(settings.no_timestamps_token_id - 1);
    const [no_speech = 0] = WhisperDecoding.sharesOf(row(outputs.logits, 0), noSpeech);
    // What the decoder takes from the encoder's states is worked out once, and they are not read again.
    wanted = wanted.filter((name) => !name.includes(".encoder."));
    feeds.encoder_hidden_states = new Tensor("float32", new Float32Array(settings.d_model), [1, 1, settings.d_model]);
    feeds.use_cache_branch = new Tensor("bool", [true], [1]);
    for (;;) {
      for (const [at, [layer, head]] of heads.entries()) {
        const { data, dims } = outputs[`cross_attentions.${layer}`] as Tensor;
        const [, , rows = 0, width = 0] = dims;
        decoding.attend(at, (data as Float32Array).subarray(head * rows * width, (head + 1) * rows * width), width);
      }
      const token = decoding.choose(row(outputs.logits, -1));
      if (token === undefined) return { tokens: this.#inLetters(decoding.finish()), no_speech };
      for (const [name, value] of Object.entries(outputs)) {
        if (name.startsWith("present")) feeds[name.replace("present", PAST)] = value;
      }
      outputs = await this.#run("decoder", { ...feeds, input_ids: tensorOf([token]) }, wanted);
    }
  }

  async close(): Promise<void> {
    await this.#whisper.encoder.release();
    await this.#whisper.decoder.release();
  }

  #prompt(language: string): number[] {
    const { decoder_start_token_id, no_timestamps_token_id, lang_to_id, task_to_id } = this.#whisper.settings;
    if (!(lang_to_id ? `<|${language}|>` in lang_to_id : language === "en")) {
      const remedy = lang_to_id
        ? "Give the plan's `language` as a two-letter code that Whisper knows, such as “de”."
        : "Choose a multilingual model, such as whisper-tiny (--whisper, or in the settings).";
      const message = `The speech model, ${this.#whisper.name}, does not know “${language}”. ${remedy}`;
      throw new StageFault("unsupported", message);
    }
    const task = [lang_to_id?.[`<|${language}|>`], task_to_id?.transcribe].filter((token) => token !== undefined);
    return [decoder_start_token_id, ...task, no_timestamps_token_id];
  }

  async #firstFeeds(sound: Float32Array, prompt: number[]): Promise<Tensors> {
    const { d_model, decoder_attention_heads: heads, feature_size, nb_max_frames } = this.#whisper.settings;
    if (this.#encoded?.sound !== sound) {
      const levels = WhisperDecoding.logMel(sound, feature_size, nb_max_frames);
      const input_features = new Tensor("float32", levels, [1, feature_size, nb_max_frames]);
      const outputs = await this.#run("encoder", { input_features }, ["last_hidden_state"]);
      this.#encoded = { sound, states: outputs.last_hidden_state as Tensor };
    }
    const none = new Tensor("float32", [], [1, heads, 0, d_model / heads]);
    const past = this.#whisper.decoder.inputNames.filter((name) => name.startsWith(PAST));
    return {
      ...Object.fromEntries(past.map((name) => [name, none])),
      input_ids: tensorOf(prompt),
      encoder_hidden_states: this.#encoded.states,
      use_cache_branch: new Tensor("bool", [false], [1]),
    };
  }

  #run(network: "encoder" | "decoder", feeds: Tensors, wanted: string[]): Promise<Tensors> {
    return this.#whisper[network].run(feeds, wanted).catch((error: unknown) => {
      // A crash is tried again on the processor, and only there is the model to blame.
      throw this.#whisper.mayUseGpu ? error : unusableModel(`speech (${this.#whisper.name})`, error);
    });
  }

  #inLetters(steps: Step[]): RecognisedToken[] {
    const { vocabulary } = this.#whisper;
    const tokens: RecognisedToken[] = [];
    let run: Step[] = [];
    for (const step of steps) {
      const text = vocabulary.text((run = [...run, step]).map(({ token }) => token));
      // A letter of up to four bytes may be spread over as many tokens.
      if (text.endsWith("\ufffd") && run.length < 4) continue;
      const rivals = run.length > 1 ? [] : step.rivals;
      tokens.push({
        text,
        start: (run[0] ?? step).start,
        end: step.end,
        probability: step.probability,
        rivals: rivals.map(([token, probability]) => [vocabulary.text([token]), probability]),
      });
      run = [];
    }
    return tokens;
  }
}

function tensorOf(tokens: number[]): Tensor {
  return new Tensor("int64", BigInt64Array.from(tokens, BigInt), [1, tokens.length]);
}

/** The logits that follow one of the tokens given, counted as `at` counts. */
function row(logits: Tensor | undefined, at: number): Float32Array {
  const { data, dims } = logits as Tensor;
  const width = dims.at(-1) ?? 0;
  return (data as Float32Array).subarray(at * width).subarray(0, width);
}
