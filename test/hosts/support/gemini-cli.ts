import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { google } from './google.ts';
import { scriptedModel } from './model.ts';
import { installedHost, MODEL_URL, runSandboxed } from './sandbox.ts';

export const geminiCli = installedHost('gemini-cli', 'gemini');

const SIGNED_IN = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
};

/** Does what the first start of Gemini CLI does. Call it before `attach` to compare settings byte for byte. */
function signInToGemini(home) {
  const file = join(home, '.gemini', 'settings.json');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '{}';
  if (text.includes('selectedType')) return;
  mkdirSync(join(home, '.gemini'), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...JSON.parse(text), ...SIGNED_IN }, null, 2));
}

/** Runs one headless Gemini CLI process, as runClaudeCode does. */
export async function runGeminiCli({ script, prompt, resume = false, args = [], env = {}, ...sandbox }) {
  const { handle, ...served } = scriptedModel(script, google);
  signInToGemini(sandbox.home);
  const result = await runSandboxed({
    command: [
      geminiCli,
      ...['-p', prompt, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '--skip-trust'],
      ...(resume ? ['--resume', 'latest'] : []),
      ...args,
    ],
    env: {
      GOOGLE_GEMINI_BASE_URL: MODEL_URL,
      GEMINI_API_KEY: 'made-up-key',
      ...env,
    },
    model: handle,
    ...sandbox,
  });
  // The API has no cache writes to report.
  return { ...result, ...served, tokens: { ...served.tokens, cacheWrite: 0 } };
}
