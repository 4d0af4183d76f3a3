// What a host's adapter produces: things that happened, in the vocabulary of docs/events.md, not yet redacted.
import type { Actor, EventType } from '../evidence/format.ts';
import type { Subject } from '../guard/index.ts';

export type Occurrence = 'next' | 'latest';

/** Recognises one thing whichever way it arrives, so a hook and the transcript must give it the same identity. */
export interface Identity {
  /** Made of the host's own ids. */
  id: string;
  /** Its content, where the ids alone do not tell it from others. */
  like?: string;
  /**
   * For what can truly happen twice with one identity: each source then counts for itself, and the nth by hook is
   * the nth in the transcript. `next` is one more; `latest` belongs to the one before, as a result does to its call.
   */
  occurrence?: Occurrence;
  /** The id of its line in a transcript. The same line again is no new occurrence. */
  line?: string;
  /** The `id` that it has in a hook too old to give this one. */
  alias?: string;
}

/** For what the host gives no id: it is known as the nth of its kind. */
export const UNNAMED: Identity = { id: '', occurrence: 'next' };

export interface Draft {
  type: EventType;
  actor: Actor;
  identity: Identity;
  /** All free text and paths. */
  data?: Record<string, unknown>;
  /** Ids, names and numbers only: these are not redacted, and outlive erasure. Undefined ones are dropped. */
  extensions?: Record<string, unknown>;
  /** Overrides the sighting's. */
  at?: string | number;
  /** What the guard should judge of a tool call. */
  subject?: Subject;
  /** It is recorded only if the guard finds something in `subject`. */
  needsFlags?: boolean;
  /** It is recorded only if the guard denies it, since a later hook says more of a call that ran. */
  needsDenial?: boolean;
}

/** What one hook or one line of a transcript shows of a session. */
export interface Sighting {
  host: string;
  version?: string;
  session: string;
  /** Where a subagent has a session id of its own: the session that started it, in which it then counts. */
  parent?: string;
  /** Where a host copies turns into new sessions unmarked: an id that copies keep. It counts where first seen. */
  turn?: string;
  cwd?: string;
  /** The Git branch, where the host says. */
  branch?: string;
  /** How it reached the server, if it did. Such a session takes events by that way alone (owner.ts). */
  via?: 'otlp';
  /** The subagent that it happened in. */
  agent?: string;
  /** An ISO time or Unix milliseconds. Without one: when the hook started, or the time of the line before. */
  at?: string | number;
  /** Where `at` is only the earliest that it can have happened, the latest. Any pause between them keeps it out. */
  until?: string | number;
  drafts: Draft[];
}

export type Edit = {
  /** Absolute, or relative to the sighting's `cwd`. */
  path: string;
  /** Null when `new` is the whole file. */
  old: string | null;
  /** Null when the file is deleted. */
  new: string | null;
  /** Of a whole file: the stretches of its lines, from and to, that it had before, in the order that they had. */
  kept?: [number, number][];
};

/** `input` excludes cached tokens. */
export type Tokens = { input: number; output: number; cacheRead: number; cacheWrite: number };

export interface ToolUse {
  tool: string;
  /** Less what is in `edits`. */
  input: unknown;
  edits?: Edit[];
  subject?: Subject;
}

/** Every session gets one when it is first seen, so this only makes sure that it is seen. */
export const START: Draft = { type: 'session_start', actor: 'system', identity: { id: 'start' } };

export function system(type: EventType, identity: Identity, data?: Draft['data']): Draft {
  return { type, actor: 'system', identity: { ...identity, id: `${type}:${identity.id}` }, data };
}

/** `source` is the host's word for why the session starts. */
export function started(source: unknown): Draft {
  return source === 'resume'
    ? system('session_start', { id: 'resume', occurrence: 'next' }, { source })
    : START;
}

/** What a person typed, or with `agent` what a subagent was asked. */
export function prompt(identity: Identity, text: string, actor: 'user' | 'agent' = 'user'): Draft {
  const alias = identity.alias === undefined ? undefined : `prompt:${identity.alias}`;
  return {
    type: 'prompt',
    actor,
    identity: { ...identity, id: `prompt:${identity.id}`, alias },
    data: { text },
  };
}

/** Text on the user's side that is not a prompt: a slash command, a notice, a summary. */
export function message(identity: Identity, text: string, actor: 'user' | 'system'): Draft {
  return { ...prompt(identity, text), type: 'user_message', actor };
}

export function modelOutput(
  id: string | Identity,
  { model, tokens, ...said }: { model?: string; tokens?: Tokens; text?: string; thinking?: string },
): Draft {
  const identity = typeof id === 'string' ? { id: `response:${id}` } : id;
  return { type: 'model_output', actor: 'model', identity, data: said, extensions: { model, tokens } };
}

/** A host's id for a tool call or, where it gives none, the call's content and occurrence. */
export type CallId = string | Omit<Identity, 'id'>;

export function toolCall(call: CallId, { tool, input, edits, subject }: ToolUse, model?: string): Draft {
  const data = { input, edits: edits?.length ? edits : undefined };
  return { type: 'tool_call', actor: 'agent', ...ofCall(call, { tool, model }), data, subject };
}

export function toolResult(call: CallId, output: unknown): Draft {
  return { type: 'tool_result', actor: 'tool', ...ofCall(call, {}), data: { output } };
}

/** A call that was `denied`, or stopped by the user, does not count as failed. */
export function toolError(call: CallId, error: unknown, denied = false): Draft {
  return {
    type: 'tool_error',
    actor: 'tool',
    ...ofCall(call, { denied: denied || undefined }),
    data: { error },
  };
}

/** Carries the guard's findings on a call's output, where the outcome itself must wait for the transcript. */
export function flagsOn(call: string, content: string): Draft {
  const note = message({ id: `flags:${call}` }, "The guard flagged a call's output.", 'system');
  return { ...note, extensions: { call }, subject: { content }, needsFlags: true };
}

function ofCall(call: CallId, extensions: object): Pick<Draft, 'identity' | 'extensions'> {
  return typeof call === 'string'
    ? { identity: { id: `call:${call}` }, extensions: { call, ...extensions } }
    : { identity: { id: 'call:', ...call }, extensions: { ...extensions } };
}

/** Says that something is missing from the record. It never starts a session by itself. */
export function gap(kind: string, id: string, text: string): Draft {
  return { ...system('error', { id: `${kind}:${id}` }, { message: text }), extensions: { gap: kind } };
}
