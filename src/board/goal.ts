// The standing instructions for agents, and the one marked block that holds them in a host's own file.
import { copyFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ShadowError } from '../error.ts';
import { readInput, replaceFile } from '../files.ts';

export const GOAL = `## Shadow

In a project that has a plan, work from its board, under one seat name that you keep from chat to chat.

1. Run \`shadow status --by SEAT\`, and resume any row that your seat holds.
2. Claim before you work: \`shadow throw --next --by SEAT\`.
3. Commit, and finish only through the proof: \`shadow accept --row '~id' --by SEAT\`. Never mark a row completed
   yourself, and never change a proof so that it passes.
4. If you cannot finish a row, hand it back: \`shadow return --row '~id' --by SEAT\`.`;

const BEGIN = '<!-- shadow:goal:begin';
const END = '<!-- shadow:goal:end -->';

export const GOAL_HOSTS = ['claude-code', 'codex', 'grok'] as const;
export type GoalHost = (typeof GOAL_HOSTS)[number];

export interface GoalChange {
  host: GoalHost;
  path: string;
  change: 'created' | 'added' | 'adopted' | 'updated' | 'current' | 'removed' | 'absent';
}

function fileOf(host: GoalHost): string {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = process.env;
  if (host === 'claude-code') return join(CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'CLAUDE.md');
  return join((host === 'codex' && CODEX_HOME) || join(homedir(), `.${host}`), 'AGENTS.md');
}

/** `check` changes nothing, and says what `install` would do. */
export function setGoal(host: GoalHost, act: 'install' | 'remove' | 'check'): GoalChange {
  const path = fileOf(host);
  // One character for each byte, so that the rest of the file stays as it is in any encoding.
  const before = existsSync(path) ? readInput(path).toString('latin1') : undefined;
  const { after, change } = edited(before, act === 'remove', path);
  if (act === 'check' || after === (before ?? '')) return { host, path, change };
  mkdirSync(dirname(path), { recursive: true });
  if (before !== undefined) copyFileSync(path, `${path}.bak-shadow`);
  replaceFile(path, Buffer.from(after, 'latin1'), before === undefined ? 0o666 : statSync(path).mode);
  return { host, path, change };
}

function edited(
  before: string | undefined,
  isRemoval: boolean,
  path: string,
): { after: string; change: GoalChange['change'] } {
  const text = before ?? '';
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const goal = GOAL.replaceAll('\n', newline);
  const block = [
    `${BEGIN} (kept by \`shadow goal --install\`; write your own notes outside it) -->`,
    goal,
    END,
  ].join(newline);
  const from = text.indexOf(BEGIN);
  const to = text.indexOf(END);
  if (text.includes('\0') || from < 0 !== to < 0 || to < from || text.lastIndexOf(BEGIN) !== from) {
    throw new ShadowError(
      'SETTINGS_INVALID',
      `${path} is not UTF-8, or its goal markers do not pair up`,
      'correct the file',
    );
  }
  if (from >= 0) {
    const head = text.slice(0, from);
    const tail = text.slice(to + END.length);
    if (!isRemoval)
      return { after: head + block + tail, change: head + block + tail === text ? 'current' : 'updated' };
    const rest = tail.replace(/^\r?\n/, '');
    return { after: (rest ? head : head.replace(/\r?\n$/, '')) + rest, change: 'removed' };
  }
  if (isRemoval) return { after: text, change: 'absent' };
  if (text.includes(goal)) return { after: text.replace(goal, () => block), change: 'adopted' };
  return {
    after: (text && text + newline) + block + newline,
    change: before === undefined ? 'created' : 'added',
  };
}
