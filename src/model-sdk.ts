// The AI SDK is large, so the build keeps this file apart, and only a deliberation loads it.
export { createAnthropic } from '@ai-sdk/anthropic';
export { createOpenAICompatible } from '@ai-sdk/openai-compatible';
export { generateText } from 'ai';
