// Changes a plan's bytes, and only those that it means to.
import { appendFileSync, chmodSync, closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { replaceFile } from '../../files.ts';
import { decode, readPlanBytes } from './file.ts';
import { parsePlan } from './parse.ts';
import type { Plan, Row, Spot } from './plan.ts';

/** Line numbers stay those of `plan`, however many edits are made. */
export class PlanEditor {
  readonly plan: Plan;
  /** With their endings, one character for each byte, so that bytes which are not UTF-8 survive. */
  readonly #lines: string[];
  readonly #newline: string;

  constructor(bytes: Buffer) {
    const raw = bytes.toString('latin1');
    this.plan = parsePlan(decode(bytes));
    this.#lines = raw.split(/(?<=\n|\r(?!\n))/);
    this.#newline = /\r\n?|\n/.exec(raw)?.[0] ?? '\n';
  }

  get bytes(): Buffer {
    return Buffer.from(this.#lines.join(''), 'latin1');
  }

  complete({ line, state }: Row): void {
    if (state === 'completed') return;
    const word = /(\[\s*)(?:pending|in.{1,2}progress|blocked)/i;
    this.#lines[line - 1] = this.#lines[line - 1]?.replace(word, '$1completed') ?? '';
  }

  log(entry: string): void {
    const { progressEnd } = this.plan;
    if (!progressEnd) this.insert(this.#lines.length, '', '## Progress', '');
    this.plan.progressEnd = progressEnd ?? { after: this.#lines.length, bullet: '- ' };
    this.addItem(this.plan.progressEnd, entry);
  }

  addItem({ after, bullet }: Spot, text: string): void {
    this.insert(after, bullet + text);
  }

  insert(after: number, ...lines: string[]): void {
    const before = this.#lines[after - 1] ?? '';
    const newline = /\r\n?$|\n$/.exec(before)?.[0];
    const added = lines.map((line) => Buffer.from(line).toString('latin1') + (newline ?? this.#newline));
    this.#lines[after - 1] = before + (newline || !before ? '' : this.#newline) + added.join('');
  }

  remove(line: number): void {
    this.#lines[line - 1] = '';
  }

  /** What stands before a row's state. */
  bulletOf({ line }: Row): string {
    return /^[\s>]*(?:[-*+]|\d+[.)])\s+/.exec(this.#lines[line - 1] ?? '')?.[0] ?? '- ';
  }
}

/** Hold the board's lock. People hold none, so `change` is run again if the file was saved meanwhile. */
export function editPlan<Result>(path: string, change: (editor: PlanEditor) => Result): Result {
  for (;;) {
    const before = readPlanBytes(path);
    const editor = new PlanEditor(before);
    const result = change(editor);
    const after = editor.bytes;
    if (after.equals(before) || replaceUnlessChanged(path, before, after)) return result;
  }
}

function replaceUnlessChanged(path: string, before: Buffer, after: Buffer): boolean {
  // Windows cannot rename over a file that is open, and so no one can be appending to it there either.
  const old = process.platform === 'win32' ? undefined : openSync(path, 'r');
  try {
    if (!readFileSync(old ?? path).equals(before)) return false;
    const { mode } = statSync(path);
    replaceFile(path, after);
    chmodSync(path, mode);
    // What was appended to the old file while the new one was being written.
    if (old !== undefined) appendFileSync(path, readFileSync(old));
    return true;
  } finally {
    if (old !== undefined) closeSync(old);
  }
}
