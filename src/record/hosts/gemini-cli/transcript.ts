// Gemini CLI's transcripts. A record is written again under its id as its calls progress, and `$patch` and
// `$rewindTo` lines change what the model remembers, not what happened.
import { basename, dirname } from 'node:path';
import { asCount, asObject, asObjects, asString, isObject, type JsonObject } from '../../../json.ts';
import { type Draft, message, modelOutput, prompt, system, type Tokens, toolCall } from '../../drafts.ts';
import type { LineFormat } from '../host.ts';
import { projectOf, subagentFiles } from './files.ts';
import { asTyped, userText } from './prompts.ts';
import { callId, outcomeOf, textOf, toolUse } from './tools.ts';

interface State {
  path: string;
  session?: string;
  agent?: string;
  cwd?: string;
  recent: Seen[];
  /** After a summary, the messages that it leaves are written again under new ids, up to a `$patch`. */
  isCopy?: boolean;
}

/** How much of a record has been read. */
interface Seen {
  id: string;
  hasTokens?: boolean;
  begun: string[];
  ended: string[];
}

/** Only the last few records are ever written again. */
const WINDOW = 16;
const ENDINGS = ['success', 'error', 'cancelled'];
const SUMMARY = /<\/state_snapshot>[\s`]*$/;
const WORKSPACE = /^- \*\*Workspace Directories:\*\*\n {2}- (.+)$/m;

export const transcripts: LineFormat<State> = {
  recognises: ({ lines }) => lines.some(isHeader),

  start: (path) => ({ path, recent: [] }),

  readLine(line, state) {
    if (isHeader(line)) begin(line, state);
    if (line.$patch || line.model) state.isCopy = false;
    const id = asString(line.id);
    if (!state.session || !id || state.isCopy) return undefined;
    const drafts = draftsOf(line, id, state);
    const { session, cwd, agent } = state;
    return { host: 'gemini-cli', session, cwd, agent, at: asString(line.timestamp), drafts };
  },

  related: (path, { session = '', agent }) => (agent ? [] : subagentFiles(path, session)),
};

function isHeader({ sessionId, projectHash }: JsonObject): boolean {
  return typeof sessionId === 'string' && typeof projectHash === 'string';
}

function begin(header: JsonObject, state: State): void {
  const id = asString(header.sessionId);
  const folder = basename(dirname(state.path));
  // Only its folder names a subagent's session, and a copy may lie in any folder.
  const isSession = /^[\da-f-]{36}$/.test(folder) || basename(dirname(dirname(state.path))) === 'chats';
  const isUnderParent = header.kind === 'subagent' && isSession;
  [state.session, state.agent] = isUnderParent ? [folder, id] : [id, undefined];
  [state.cwd, state.recent, state.isCopy] = [projectOf(state.path, header), [], false];
}

function draftsOf(line: JsonObject, id: string, state: State): Draft[] {
  const known = state.recent.find((record) => record.id === id);
  const seen = known ?? { id, begun: [], ended: [] };
  if (!known && state.recent.push(seen) > WINDOW) state.recent.shift();
  switch (line.type) {
    case 'user':
      return known ? [] : fromUser(line, id, state);
    // One with no model is the host's own, and stands in for a response.
    case 'gemini':
      if (!line.model && !line.tokens && !line.toolCalls) return [];
      return [...fromModel(line, seen, !known), ...fromCalls(line, seen)];
    case 'error':
      return [system('error', { id }, { message: textOf(line.content) })];
    default:
      return [];
  }
}

function fromUser({ content }: JsonObject, id: string, state: State): Draft[] {
  const parts = asObjects(content);
  if (parts.some((part) => part.functionResponse)) return [];
  const text =
    asString(content) ?? textOf(parts.filter((part) => !textOf(part).startsWith('<loaded_context>')));
  if (text.startsWith('<session_context>')) state.cwd ??= WORKSPACE.exec(text)?.[1];
  state.isCopy = SUMMARY.test(text);
  if (state.isCopy) return [message({ id }, text, 'system')];
  return state.agent ? [prompt({ id }, asTyped(text), 'agent')] : userText(text, id);
}

function fromModel(line: JsonObject, seen: Seen, isFirst: boolean): Draft[] {
  const model = asString(line.model);
  const tokens = isObject(line.tokens) && !seen.hasTokens ? tokensOf(line.tokens) : undefined;
  seen.hasTokens ||= tokens !== undefined;
  if (!isFirst) return tokens ? [modelOutput(`${seen.id}:tokens`, { model, tokens })] : [];
  const thoughts = asObjects(line.thoughts).map(({ subject, description }) =>
    [subject, description].filter(asString).join(': '),
  );
  const text = textOf(line.content) || undefined;
  const thinking = thoughts.join('\n') || undefined;
  return [modelOutput(seen.id, { model, tokens, text, thinking })];
}

/** An outcome belongs to the latest call like it, so the twin of a call in progress waits for its own end. */
function fromCalls(line: JsonObject, seen: Seen): Draft[] {
  const inProgress = new Set<string>();
  return asObjects(line.toolCalls).flatMap((call, index) => {
    const id = asString(call.id) ?? `${index}`;
    const tool = asString(call.name) ?? 'unknown';
    const like = JSON.stringify([tool, call.args]);
    const hasEnded = ENDINGS.includes(call.status as string);
    const isBegun = seen.begun.includes(id);
    const isTwin = inProgress.has(like);
    if (!hasEnded) inProgress.add(like);
    if (hasEnded ? seen.ended.includes(id) : isBegun || isTwin) return [];
    (hasEnded ? seen.ended : seen.begun).push(id);

    // The end repeats the call, as its hook does, because the user may have changed it before it ran.
    const place = `${seen.id}/${id}`;
    const identity = callId(tool, call.args, isBegun ? 'latest' : 'next', `${place}/${isBegun}`);
    const draft = toolCall(identity, toolUse(tool, call.args), asString(line.model));
    return hasEnded ? [draft, { ...endOf(call, tool, place), at: asString(call.timestamp) }] : [draft];
  });
}

function endOf(call: JsonObject, tool: string, place: string): Draft {
  const { output, error } = asObject(asObject(asObjects(call.result)[0]?.functionResponse).response);
  const fallback = call.status === 'cancelled' ? '[Operation Cancelled]' : textOf(call.resultDisplay);
  return outcomeOf(callId(tool, call.args, 'latest', place), {
    tool,
    content: output,
    display: call.resultDisplay,
    error: call.status === 'success' ? undefined : (asString(error) ?? fallback),
  });
}

/** `input` includes cached tokens, and thoughts are billed as output. */
function tokensOf({ input, cached, tool, output, thoughts }: JsonObject): Tokens {
  return {
    input: Math.max(0, asCount(input) - asCount(cached)) + asCount(tool),
    output: asCount(output) + asCount(thoughts),
    cacheRead: asCount(cached),
    cacheWrite: 0,
  };
}
