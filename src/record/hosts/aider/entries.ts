// Splits Aider's chat history into what the user, the model and Aider itself wrote. Its writer is aider/io.py.

export interface Entry {
  /** A `start` holds the session's local time, and a `note` is Aider's own output. */
  kind: 'start' | 'input' | 'answer' | 'note';
  text: string;
}

export const START_LINE = /^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\s*$/m;
const PREFIX = /^(?:(####)|>)(?: |$)/;
const BREAK = '  ';

/**
 * An answer is written as it came, so it may hold headings and quotations. Aider's own lines differ in that they
 * end in a Markdown break. Where an editor has trimmed those, only code blocks can be told from them.
 */
export function* entriesOf(text: string): Generator<Entry> {
  const lines = text.split(/\r\n?|\n/);
  const hasBreaks = /^(>|####) .* {2}\r?$/m.test(text.slice(0, 4096));
  let entry: Entry | undefined;
  let isInCode = false;
  let isNoteOpen = false;
  let followsBlank = true;

  for (const line of lines) {
    const start = START_LINE.exec(line)?.[1];
    const prefix = PREFIX.exec(line);
    const isEnded: boolean = !hasBreaks || line.endsWith(BREAK);
    const body = line.slice(prefix?.[0].length, line.endsWith(BREAK) ? -BREAK.length : undefined);
    // A quotation that opens a paragraph is the model's, unless it is a token count that goes on for another line.
    const looksOwn = isEnded || /^> Tokens: \d/.test(line) || (entry?.kind === 'note' && !followsBlank);
    const isOwn = looksOwn && (entry?.kind !== 'answer' || (hasBreaks ? followsBlank : !isInCode));
    let next: Entry | undefined;

    if (start) {
      next = { kind: 'start', text: start };
    } else if (entry && isNoteOpen) {
      // Only the first line of a long note has the prefix.
      entry.text += `\n${isEnded ? line.slice(0, -BREAK.length) : line}`;
    } else if (prefix && isOwn) {
      if (prefix[1] && entry?.kind === 'input' && !followsBlank) entry.text += `\n${body}`;
      else next = { kind: prefix[1] ? 'input' : 'note', text: body };
    } else if (entry?.kind === 'answer') {
      entry.text += `\n${line}`;
    } else if (line.trim()) {
      next = { kind: followsBlank || !hasBreaks ? 'answer' : 'note', text: line };
    }

    if (next) {
      if (entry) yield entry;
      [entry, isInCode] = [next, false];
    }
    if (/^\s*```/.test(line)) isInCode = !isInCode;
    isNoteOpen = entry?.kind === 'note' && (isNoteOpen || next !== undefined) && !isEnded;
    followsBlank = line.trim() === '';
  }
  if (entry) yield entry;
}
