// Turns the entries of one Aider session into events.
import {
  type Draft,
  type Edit,
  type Identity,
  message,
  modelOutput,
  prompt,
  type Tokens,
  type ToolUse,
  toolCall,
  toolError,
  toolResult,
} from '../../drafts.ts';
import { callLike, editing, touching } from '../calls.ts';
import { blocksIn } from '../search-replace.ts';
import { withoutCached } from '../usage.ts';
import { editsIn, editsTo } from './edits.ts';
import type { Entry } from './entries.ts';

/** Nothing has an id, so each thing is the nth with its content. */
const like = (text: string, id = ''): Identity => ({ id, like: text, occurrence: 'next' });
const squeezed = (text: string): string => text.replace(/\s+/g, '');

export class Chat {
  version: string | undefined;
  #models: { main?: string; editor?: string } = {};
  #model: string | undefined;
  #answer = '';
  #proposed: Edit[] = [];
  #lastNote = '';
  /** Files that Aider has made, and not yet written to. */
  readonly #empty = new Set<string>();
  /** Aider's complaint about the last answer, while it is being read. */
  #complaint: string[] | undefined;

  read({ kind, text }: Entry): Draft[] {
    if (kind === 'note') return this.#note(text.trimEnd());
    this.#complaint = undefined;
    return kind === 'input' ? this.#input(text.trim()) : this.#answered(text.trim());
  }

  #input(text: string): Draft[] {
    // An architect's answer is handed to the editor model as if the user had typed it.
    const isHandedOn = this.#models.editor !== undefined && squeezed(text) === squeezed(this.#answer);
    this.#model = isHandedOn ? this.#models.editor : undefined;
    if (isHandedOn || text === '' || text === '<blank>') return [];
    // The question of `/ask` and its like is written a second time, as a prompt.
    return [/^[/!]/.test(text) ? message(like(text), text, 'user') : prompt(like(text), text)];
  }

  #answered(whole: string): Draft[] {
    const [, , thinking, text = whole] = /^<(thinking-content-\w+)>(.*?)<\/\1>\s*(.*)$/s.exec(whole) ?? [];
    [this.#answer, this.#proposed] = [text, editsIn(text)];
    return [this.#output(like(whole, 'answer'), { text, thinking: thinking?.trim() })];
  }

  #note(text: string): Draft[] {
    const [, version] = /^Aider v(\S+)$/.exec(text) ?? [];
    const [, role, model] = /^(Main model|Models?|Editor model): (\S+) with /.exec(text) ?? [];
    const [, path] = /^Applied edit to (.+)$/.exec(text) ?? [];
    const [, command] = /^Running (.+)$/.exec(text) ?? [];
    const created = /^Create new file\?.*: [ya]\w*$/i.test(text)
      ? this.#lastNote
      : /^Creating empty file (.+)$/.exec(text)?.[1];
    if (created) this.#empty.add(created);
    this.#lastNote = text;
    this.version ??= version;
    if (model) this.#models[role === 'Editor model' ? 'editor' : 'main'] = model;
    if (text.startsWith('The LLM did not conform to the edit format')) {
      this.#complaint = [];
      const id = callLike(['refused', this.#answer], 'next');
      return [
        toolCall(id, { tool: 'edit', input: {} }),
        toolError(callLike(['refused', this.#answer], 'latest'), text),
      ];
    }
    if (this.#complaint) {
      this.#complaint.push(text);
      if (/^# The other \d+ SEARCH\/REPLACE blocks? were applied/m.test(text)) return this.#appliedInPart();
    }
    if (path) return this.#applied(path, editsTo(path, this.#proposed));
    if (command) return this.#done({ tool: 'run', input: { command } }, { exitCode: 'unknown' });
    if (/^Tokens: .* sent/.test(text))
      return [this.#output(like(text, 'tokens'), { tokens: tokensIn(text) })];
    return /^Commit [0-9a-f]{7,} /.test(text) ? [message(like(text), text, 'system')] : [];
  }

  /** The complaint quotes the blocks that failed, and does not name the others. */
  #appliedInPart(): Draft[] {
    const quoted = blocksIn((this.#complaint ?? []).join('\n').split('\n'));
    const failed = new Set(quoted.map((block) => squeezed(block.old + block.new)));
    const applied = this.#proposed.filter(
      (edit) => edit.path && !failed.has(squeezed(`${edit.old}${edit.new}`)),
    );
    this.#complaint = undefined;
    const paths = [...new Set(applied.map(({ path }) => path))];
    return paths.flatMap((path) => this.#applied(path, editsTo(path, applied)));
  }

  #applied(path: string, edits: Edit[]): Draft[] {
    const made = [...this.#empty].find((name) => name === path || name.endsWith(`/${path}`));
    if (made) this.#empty.delete(made);
    const output = edits.some(({ old }) => old === null) ? { type: made ? 'create' : 'update' } : null;
    return this.#done(editing('edit', { path }, edits.length > 0 ? edits : [touching(path)]), output);
  }

  #done(use: ToolUse, output: unknown): Draft[] {
    const model = this.#model ?? this.#models.main;
    return [toolCall(callLike(use, 'next'), use, model), toolResult(callLike(use, 'latest'), output)];
  }

  #output(identity: Identity, said: { text?: string; thinking?: string; tokens?: Tokens }): Draft {
    return modelOutput(identity, { model: this.#model ?? this.#models.main, ...said });
  }
}

/** As in "Tokens: 12k sent, 1.5k cache hit, 1,024 received." What was sent includes what was cached. */
function tokensIn(text: string): Tokens {
  const count = (label: string): number => {
    const [, digits = '0', thousands] = new RegExp(` (\\d[\\d,.]*)(k?) ${label}`).exec(text) ?? [];
    return Math.round(Number(digits.replaceAll(',', '')) * (thousands ? 1000 : 1)) || 0;
  };
  return withoutCached({
    input: count('sent'),
    output: count('received'),
    cacheRead: count('cache hit'),
    cacheWrite: count('cache write'),
  });
}
