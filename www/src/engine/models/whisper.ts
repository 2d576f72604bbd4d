/** Loads a Whisper model with transformers.js, from the site or the user's folder and never from a hub. */
import {
  AutoFeatureExtractor,
  AutoTokenizer,
  LogLevel,
  WhisperForConditionalGeneration,
  env,
  type PreTrainedModel,
} from "@huggingface/transformers";
import { StageFault } from "../fault.ts";
import { modelFile, type ModelSource } from "./files.ts";
import { Recogniser } from "./recogniser.ts";
import { onBestDevice, startRuntime, unusableModel, type InferenceSession } from "./runtime.ts";

const FOLDER = "/models/";
/** Each file, with its rough share of the download. */
const FILES = {
  "config.json": 0,
  "generation_config.json": 0,
  "preprocessor_config.json": 0,
  "tokenizer_config.json": 0,
  "tokenizer.json": 0.04,
  "onnx/encoder_model.onnx": 0.5,
  "onnx/decoder_model_merged_quantized.onnx": 0.46,
};

export async function openRecogniser(
  name: string,
  language: string | undefined,
  source: Omit<ModelSource, "title">,
): Promise<Recogniser> {
  if (!/^\w[\w.-]*$/.test(name)) {
    throw new StageFault("unsupported", `“${name}” is not the name of a model's folder, such as whisper-tiny.`);
  }
  const title = language && language !== "en" ? `speech in “${language}” (${name})` : `speech (${name})`;
  const files = await download(name, { ...source, title });
  const best = await startRuntime({ ...source, title });
  Object.assign(env, {
    allowLocalModels: true,
    allowRemoteModels: false,
    localModelPath: FOLDER,
    useBrowserCache: false,
    useWasmCache: false,
    logLevel: LogLevel.ERROR,
    fetch: (path: string) => {
      const bytes = files.get(path);
      return Promise.resolve(new Response(bytes, { status: bytes ? 200 : 404 }));
    },
  });
  // The quantised decoder runs a step at a time, which a GPU does no faster.
  const loadModel = (
    encoder_model: "webgpu" | "wasm",
  ): ReturnType<typeof WhisperForConditionalGeneration.from_pretrained> =>
    WhisperForConditionalGeneration.from_pretrained(name, {
      dtype: { encoder_model: "fp32", decoder_model_merged: "q8" },
      device: { encoder_model, decoder_model_merged: "wasm" },
    });
  const loading = Promise.all([
    onBestDevice(best, loadModel),
    AutoTokenizer.from_pretrained(name),
    AutoFeatureExtractor.from_pretrained(name),
  ]);
  const [model, tokenizer, features] = await loading.catch((error: unknown) =>
    Promise.reject(unusableModel(title, error)),
  );
  files.clear();
  leaveEncoderAttention(model);
  return new Recogniser({ name, model, tokenizer, features, mayUseGpu: best === "webgpu" }, language);
}

/** An encoder also gives its own attention, which nothing reads, and which is over 200 MB for each window. */
function leaveEncoderAttention({ sessions }: PreTrainedModel): void {
  const encoder = sessions.model as InferenceSession;
  const run = encoder.run.bind(encoder);
  encoder.run = (feeds: InferenceSession.FeedsType) => run(feeds, ["last_hidden_state"]);
}

async function download(name: string, source: ModelSource): Promise<Map<string, Uint8Array<ArrayBuffer>>> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  let done = 0;
  for (const [file, weight] of Object.entries(FILES)) {
    const onProgress = (share: number): void => source.onProgress?.(done + share * weight);
    files.set(`${FOLDER}${name}/${file}`, await modelFile(`${name}/${file}`, { ...source, onProgress }));
    done += weight;
  }
  return files;
}
