// The model that the user chose, if any. A key in the environment is no such choice.
import { ShadowError } from './error.ts';

export interface ModelChoice {
  model?: string;
  /** By default `openai-compatible` where there is a URL, and `anthropic` where not. */
  provider?: string;
  url?: string;
}

export interface Model {
  id: string;
  provider: string;
  ask(system: string, prompt: string): Promise<string>;
}

const TIMEOUT_MS = 60_000;
const MAX_TOKENS = 1000;

/** The choice, with the environment's settings for what it leaves out. */
export function chosenModel(choice: ModelChoice = {}): { id?: string; baseURL?: string; provider: string } {
  const { env } = process;
  const [id, baseURL] = [choice.model || env.SHADOW_MODEL, choice.url || env.SHADOW_MODEL_URL || undefined];
  const provider =
    choice.provider || env.SHADOW_MODEL_PROVIDER || (baseURL ? 'openai-compatible' : 'anthropic');
  return { id, baseURL, provider };
}

/** Throws if there is none. The SDK loads only once there is. */
export async function loadModel(choice: ModelChoice): Promise<Model> {
  const { id, baseURL, provider } = chosenModel(choice);
  const apiKey = process.env.SHADOW_MODEL_KEY || undefined;
  if (!id) throw unusable('no model is configured: set SHADOW_MODEL');
  if (!/^[!-~]{1,150}$/.test(id)) throw unusable('the model id is not 1 to 150 printable ASCII characters');
  if (provider !== 'anthropic' && !(provider === 'openai-compatible' && baseURL)) {
    throw unusable('the provider must be anthropic, or openai-compatible with SHADOW_MODEL_URL');
  }

  const { createAnthropic, createOpenAICompatible, generateText } = await import('./model-sdk.ts');
  // Always a provider's object: given a string, the SDK would send the request to its maker's gateway.
  const model =
    baseURL && provider !== 'anthropic'
      ? createOpenAICompatible({ name: provider, baseURL, apiKey })(id)
      : createAnthropic({ baseURL, apiKey })(id);
  // The SDK prints its warnings on stdout, where --json allows nothing else.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const limits = { maxOutputTokens: MAX_TOKENS, maxRetries: 0, timeout: TIMEOUT_MS };
  return {
    id,
    provider,
    ask: async (system, prompt) => (await generateText({ model, system, prompt, ...limits })).text,
  };
}

function unusable(cause: string): ShadowError {
  return new ShadowError('CONFIG_INVALID', cause, 'see "Explain with a model" in docs/credit.md');
}
