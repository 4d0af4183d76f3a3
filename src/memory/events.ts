// Memory's events. Each project has one stream, and one for what it tells the team.
// Ids and states are in extensions, and all free text in the payload.
import type { Json, JsonObject } from '../json.ts';
import { appendOwn } from '../ledger/own-streams.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Caller } from './caller.ts';

export interface Facts {
  /** `text` is a keyed hash of the content. `uses` is what an imported lesson brings with it. */
  remember: {
    lesson: string;
    text: string;
    importance: number;
    warning?: true;
    supersedes?: string;
    /** Its `text` is that of the lesson that it supersedes, but it says something else, as with `-D` for `-d`. */
    respelt?: true;
    draft?: string;
    uses?: number;
    received?: { share: string; author: string; own?: true };
  };
  corroborate: { lesson: string };
  retract: { lesson: string };
  /** These lessons were given to an agent. */
  recall: { lessons: string[] };
  brief: { lessons: string[] };
  draft: { draft: string; mode: 'user' | 'agent' | 'dual'; by: string; approver?: string };
  /** `hash` is that of the draft's payload. */
  approve: { draft: string; hash: string; as: 'user' | 'agent'; by: string };
  reject: { draft: string; by: string };
  /** Whether all of the project's lessons are shared from now on. */
  sharing: { on: boolean };
  /** A share is known by its payload's hash. `replaces` is that of the lesson that this one supersedes. */
  share: { lesson: string; importance: number; created: string; replaces?: string };
  /** A `private` lesson is erased on other machines, and stays on this one. */
  unshare: { share: string; state: 'superseded' | 'retracted' | 'forgotten' | 'private' };
}

/** What every event has. A stream holds each `key` once. */
export type Common = { project: string; agent: string; session?: string; key?: string };

export interface MemoryEvent<Name extends keyof Facts> {
  project: string;
  by: Pick<Caller, 'name' | 'isPerson' | 'session'>;
  facts: Facts[Name] & { key?: string };
  /** Already redacted. */
  data?: object;
  at?: string;
}

/** False if the event's key was there already. */
export function appendMemory<Name extends keyof Facts>(
  writer: Writer,
  name: Name,
  { project, by, facts, data, at }: MemoryEvent<Name>,
): boolean {
  const common: Common = { project, agent: by.name, session: by.session };
  const stream = name === 'share' || name === 'unshare' ? 'shared' : 'memory';
  const leaf = appendOwn(writer, `${stream}/${project}`, {
    type: `memory.${name}`,
    actor: by.isPerson ? 'user' : 'agent',
    extensions: withoutUndefined({ ...common, ...facts }) as JsonObject,
    data: withoutUndefined(data ?? {}),
    at,
  });
  return leaf !== undefined;
}

const withoutUndefined = (value: object): Json => JSON.parse(JSON.stringify(value));
