// The file in which Cline's CLI keeps a session. Its hooks give neither the prompt nor tokens, so these come from here.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ShadowError } from '../../../error.ts';
import { readText } from '../../../files.ts';
import { asCount, asObject, asObjects, asString, type JsonObject, parseObject } from '../../../json.ts';
import { type Draft, message, modelOutput, prompt, toolCall, UNNAMED } from '../../drafts.ts';
import type { FileFormat } from '../host.ts';
import { withoutCached } from '../usage.ts';
import { outcomeOf, toolUse } from './tools.ts';

const ENDING = '.messages.json';

export function dataFolder(env: NodeJS.ProcessEnv, userHome: string): string {
  return resolve(env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(userHome, '.cline'), 'data'));
}

export function messagesFile(session: string): string {
  const { env } = process;
  return join(
    env.CLINE_SESSION_DATA_DIR || join(dataFolder(env, homedir()), 'sessions'),
    session,
    session + ENDING,
  );
}

export const transcripts: FileFormat = {
  // The extension's hooks name a session differently, so its files would record each one a second time.
  recognises: ({ path, head }) =>
    path.endsWith(ENDING) && /"agent": ?"lead".*"source": ?"cli"/s.test(head.toString()),

  readFile(path) {
    const { sessionId, origin, messages } = parseObject(readText(path)) ?? {};
    if (typeof sessionId !== 'string') {
      throw new ShadowError(
        'INPUT_UNREADABLE',
        `${path} is not whole`,
        'try again once Cline has finished writing it',
      );
    }
    const manifest = `${path.slice(0, -ENDING.length)}.json`;
    const cwd = existsSync(manifest) ? asString(parseObject(readText(manifest))?.cwd) : undefined;
    const session = { host: 'cline', version: asString(asObject(origin).version), session: sessionId, cwd };
    return asObjects(messages).map((one) => ({
      ...session,
      at: asCount(one.ts) || undefined,
      drafts: draftsOf(one),
    }));
  },
};

/** Cline wraps what the user typed, and speaks on the user's side itself. */
export function userText(given: string, actor: 'user' | 'agent' = 'user'): Draft[] {
  const text = given.replace(/^<user_input\b[^>]*>(.*)<\/user_input>$/s, '$1');
  const identity = { ...UNNAMED, like: text };
  if (text === '') return [];
  return [given.startsWith('[SYSTEM]') ? message(identity, text, 'system') : prompt(identity, text, actor)];
}

function draftsOf({ id, role, content, modelInfo, metrics }: JsonObject): Draft[] {
  const blocks = (type: string): JsonObject[] => asObjects(content).filter((block) => block.type === type);
  const said = (type: string): string =>
    blocks(type)
      .map((block) => block[type])
      .join('');
  if (role !== 'assistant') {
    const outcomes = blocks('tool_result').map(({ tool_use_id: call, content: output, is_error: isError }) =>
      outcomeOf(String(call), parseObject(asString(output) ?? '') ?? output, isError === true),
    );
    return [...outcomes, ...userText(asString(content) ?? said('text'))];
  }
  const model = asString(asObject(modelInfo).id);
  const count = (kind: string): number => asCount(asObject(metrics)[`${kind}Tokens`]);
  const tokens = withoutCached({
    input: count('input'),
    output: count('output'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
  });
  return [
    modelOutput(String(id), {
      model,
      tokens,
      text: said('text') || undefined,
      thinking: said('thinking') || undefined,
    }),
    ...blocks('tool_use').map((call) =>
      toolCall(String(call.id), toolUse(String(call.name), call.input), model),
    ),
  ];
}
