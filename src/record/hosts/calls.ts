// What hosts' adapters have in common: how tool calls, edits and messages are read.
import { sha256 } from '#crypto';
import type { Subject } from '../../guard/index.ts';
import { asObjects, asString, type Json, type JsonObject } from '../../json.ts';
import type { CallId, Edit, Occurrence, ToolUse } from '../drafts.ts';

/** For a host that gives calls no id. A hook before the call asks for `next`, and one after it for `latest`. */
export function callLike(content: unknown, occurrence: Occurrence, line?: string): CallId {
  return { like: JSON.stringify(content), occurrence, line };
}

/** What the guard judges of a tool that is not known by name: the members that tools usually have. */
export function usualSubject(input: JsonObject, filePath: Subject['filePath']): Subject {
  return { command: asString(input.command), filePath, url: asString(input.url) };
}

/** The text of a message or a result, without its images. */
export function textOf(content: Json | undefined): string {
  return (
    asString(content) ??
    asObjects(content)
      .flatMap((part) => asString(part.text) ?? [])
      .join('\n')
  );
}

/** `input` is what remains once the edits are taken out. */
export function editing(tool: string, input: unknown, edits: Edit[]): ToolUse {
  return { tool, input, edits, subject: { writes: edits.map(({ path }) => path) } };
}

/** With `old` absent or empty, `text` is the whole file. */
export function replacement(path: string, old: Json | undefined, text: Json | undefined): Edit {
  return { path, old: asString(old) || null, new: asString(text) ?? '' };
}

/** Says that a file changed, where the host does not say which lines did. */
export const touching = (path: string): Edit => ({ path, old: '', new: '' });

/** Older versions name no conversation. A folder's events of one day then count as a session. */
export function unnamedSession(host: string, cwd = ''): string {
  return `${host}-${new Date().toISOString().slice(0, 10)}-${sha256(cwd).slice(0, 8)}`;
}

/** VS Code and its forks may spell a Windows folder as `/c:/…`. */
export function firstRoot(roots: Json | undefined): string | undefined {
  return asString(Array.isArray(roots) ? roots[0] : undefined)?.replace(/^\/(?=[a-z]:)/i, '');
}
