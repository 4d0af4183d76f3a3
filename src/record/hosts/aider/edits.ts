// The edits that an answer proposes, in any of Aider's edit formats. Its notes say which of them were applied.
import type { Edit } from '../../drafts.ts';
import { editsOfPatch, editsOfUpdate } from '../patch.ts';
import { blocksIn } from '../search-replace.ts';

const FENCE = /^(`{3,}|<\/?(source|code|pre|codeblock|sourcecode)>)/;

export function editsIn(answer: string): Edit[] {
  const lines = answer.split('\n');
  const blocks = blocksIn(lines);
  if (blocks.length === 0)
    return answer.includes('*** Begin Patch') ? editsOfPatch(answer) : listingsIn(lines);
  let path = '';
  return blocks.map(({ at, old, new: text }) => {
    // The name stands before the fence or just inside it. A block without one goes on in the same file.
    const named = lines.slice(Math.max(0, at - 3), at).findLast((line) => !FENCE.test(line)) ?? '';
    if (/^[^\s>]/.test(named) && !/[.:!?] |[.!?]$/.test(named)) path = nameIn(named);
    return { path, old, new: text };
  });
}

/** Code blocks that are unified diffs, or whole files under their names. */
function listingsIn(lines: string[]): Edit[] {
  const edits: Edit[] = [];
  let opening: number | undefined;
  for (const [at, line] of lines.entries()) {
    const fence = /^`*/.exec(lines[opening ?? at] ?? '')?.[0] ?? '';
    if (!FENCE.test(line) || !line.startsWith(fence)) continue;
    if (opening === undefined) {
      opening = at;
      continue;
    }
    const text = lines
      .slice(opening + 1, at)
      .map((inner) => `${inner}\n`)
      .join('');
    const [, ...diffs] = lines[opening]?.endsWith('diff') ? text.split(/^--- .*\n\+\+\+ /m) : [];
    for (const [path = '', ...hunks] of diffs.map((diff) => diff.split('\n'))) {
      for (const edit of editsOfUpdate(path.trim(), hunks)) edits.push(edit);
    }
    if (diffs.length === 0) edits.push({ path: nameIn(lines[opening - 1] ?? ''), old: null, new: text });
    opening = undefined;
  }
  return edits;
}

/** Models dress a file's name up as a heading, as code or in bold. */
function nameIn(line: string): string {
  return line.length > 250 ? '' : line.replace(/^[\s#*`]+|[\s:*`]+$/g, '');
}

/** Aider forgives a name with too few or too many folders, unless another block has the exact one. */
export function editsTo(path: string, proposed: Edit[]): Edit[] {
  const slashed = (name: string): string => `/${name.replaceAll('\\', '/')}`;
  const wanted = slashed(path);
  const exact = proposed.filter((edit) => slashed(edit.path) === slashed(path));
  const isNear = (edit: Edit): boolean =>
    wanted.endsWith(slashed(edit.path)) || slashed(edit.path).endsWith(wanted);
  return (exact.length > 0 ? exact : proposed.filter(isNear)).map((edit) => ({ ...edit, path }));
}
