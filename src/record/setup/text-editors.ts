// Our block in a text file, and a whole file of ours.
import type { BlockChange, FileChange } from './contract.ts';
import type { Editor } from './editor.ts';
import { lineEndOf, splice } from './json-text.ts';

/** There is no closing mark: a host that rewrites TOML puts its own tables above a final comment. */
const MARK = '# Added by shadow attach; shadow detach removes it.';

export const blockEditor: Editor<BlockChange> = {
  presence(text, change) {
    change.parse?.(withoutBom(text));
    if (findBlock(text, change)) return 'whole';
    return change.isTaken?.(withoutBom(text)) ? 'taken' : 'missing';
  },

  add(text, change) {
    const lineEnd = lineEndOf(text);
    const block = [MARK, ...change.lines].join(lineEnd);
    // The file ends as it did, with a line break or without, so removal need not remember which.
    const added = /(^|\n)$/.test(withoutBom(text)) ? text + block + lineEnd : text + lineEnd + block;
    try {
      change.parse?.(withoutBom(added));
    } catch (cause) {
      // The file was valid as it stood, so the parser's line number would mislead.
      throw new Error(`${change.lines[0]} cannot be added, since the table that holds it is written inline`, {
        cause,
      });
    }
    return added;
  },

  remove(text, change) {
    const found = findBlock(text, change);
    if (!found) return text;
    const before = text.slice(0, found.index);
    const end = found.index + found[0].length;
    return found[0].endsWith('\n') ? splice(text, found.index, end) : before.replace(/\r?\n$/, '');
  },
};

const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

function findBlock(text: string, { lines, continuation }: BlockChange): RegExpExecArray | null {
  const ours = [MARK, ...lines].map((line) => line.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('\\r?\\n');
  const following = continuation ? `(?:(?:\\r?\\n)+(?=${continuation}).*)*` : '';
  return new RegExp(`${ours}${following}(?:\\r?\\n|$)`).exec(text);
}

export const fileEditor: Editor<FileChange> = {
  presence(text, change) {
    if (text === '') return 'missing';
    return text === change.text ? 'whole' : 'taken';
  },
  add: (_, change) => change.text,
  remove: (text, change) => (text === change.text ? '' : text),
};
