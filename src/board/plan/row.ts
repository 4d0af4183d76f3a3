// One row: `[STATE] TEXT ~ID (DoD) | proof: KIND VALUE | needs: ~ID`.
import { literalText, plainText } from './markdown.ts';
import { blocking, type Finding, type Proof, type Row, STATES } from './plan.ts';
import { splitWords } from './words.ts';

/** Formatters escape brackets, tildes and bars, and people add emphasis. */
const STATE = /^[*_`]*\\?\[([^\]]{0,40}?)\\?\](?![(:[])[*_`]*\s*/;
const ID =
  /(?:^|\s)[*_`]*\\?(~[0-9a-z]{4})[*_`]*(\s*[*_]*\\?\(DoD\\?\)[*_]*)?\s*(?=\\?\|\s*[*_]*[a-z][\w-]*[*_]*:|$)/i;
const KEY = /\\?\|\s*[*_]*([a-z][\w-]*)[*_]*:[*_]*/iy;
const QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\\[^|]/y;

/** Undefined if the item was not meant as a row. With no id to go by, only a finding. */
export function readRow(source: string, line: number, milestone: number): Row | Finding | undefined {
  const [opening, written = ''] = STATE.exec(source) ?? [];
  const hasProof = /\|\s*[*_]*proof[*_]*:/i.test(source);
  if (opening === undefined) {
    return hasProof && ID.test(source)
      ? blocking(line, 'ROW-SHAPE', 'it must begin with a state, such as [pending]')
      : undefined;
  }
  const rest = source.slice(opening.length);
  const missing = blocking(line, 'PROOF-MISSING', 'add `| proof: cmd COMMAND`');
  const found = ID.exec(rest);
  if (!found) {
    return hasProof
      ? blocking(line, 'ROW-SHAPE', 'the text must end with an id of four letters or digits, such as ~a1b2')
      : missing;
  }

  const named = written
    .trim()
    .toLowerCase()
    .replace(/\\?[ _-]/, '_');
  const state = STATES.find((known) => known === named);
  const fields = readFields(rest.slice(found.index + found[0].length));
  const { proof: proofText, needs: needsText = '', ...other } = Object.fromEntries(fields);
  const proof = proofText === undefined ? missing : readProof(proofText, line);
  const needs =
    plainText(needsText)
      .toLowerCase()
      .match(/[^\s,;]+/g) ?? [];
  const hasIdsOnly = needs.every((need) => /^~[0-9a-z]{4}$/.test(need));
  const row: Row = {
    id: (found[1] as string).toLowerCase(),
    state: state ?? 'pending',
    text: plainText(rest.slice(0, found.index)),
    dod: found[2] !== undefined,
    proof: 'kind' in proof ? proof : null,
    needs: hasIdsOnly ? needs : [],
    line,
    milestone,
  };
  if (Object.keys(other).length > 0) row.other = other;

  if (!state && hasProof)
    row.problem = blocking(line, 'ROW-SHAPE', `the state must be one of ${STATES.join(', ')}`);
  else if (new Map(fields).size < fields.length)
    row.problem = blocking(line, 'ROW-SHAPE', 'a field is repeated');
  else if ('check' in proof) row.problem = proof;
  else if (!row.text) row.problem = blocking(line, 'ROW-SHAPE', 'it has no text');
  else if (!hasIdsOnly)
    row.problem = blocking(line, 'NEEDS-SHAPE', 'needs must list ids, such as ~a1b2, ~b2c3');
  return row;
}

/** A bar inside a command's quotes is part of the command. */
function readFields(source: string): [key: string, value: string][] {
  const fields: { key: string; start: number; from: number; isCommand: boolean }[] = [];
  const match = (pattern: RegExp, at: number): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(source);
  };
  for (let at = 0; at < source.length; ) {
    const key = match(KEY, at);
    if (key) {
      const name = (key[1] as string).toLowerCase();
      const from = at + key[0].length;
      fields.push({
        key: name,
        start: at,
        from,
        isCommand: name === 'proof' && /^[\s`]*cmd/i.test(source.slice(from)),
      });
    }
    at += (key ?? (fields.at(-1)?.isCommand ? match(QUOTED, at) : null))?.[0].length ?? 1;
  }
  return fields.map(({ key, from }, nth) => [key, source.slice(from, fields[nth + 1]?.start).trim()]);
}

function readProof(source: string, line: number): Proof | Finding {
  const [, named, written] = /^(cmd|read|gate)\s+(\S.*)$/is.exec(literalText(source)) ?? [];
  if (!named || !written)
    return blocking(line, 'PROOF-CLASS', 'a proof is `cmd`, `read` or `gate`, and then what to check');
  const kind = named.toLowerCase() as Proof['kind'];
  if (kind !== 'cmd') return { kind, value: plainText(written) };

  const value = literalText(written);
  const split = splitWords(value);
  if ('operator' in split) {
    return blocking(
      line,
      'PROOF-SHELL-OPERATOR',
      `no shell runs the command, so for "${split.operator}" write bash -c '…'`,
    );
  }
  if ('unclosed' in split)
    return blocking(line, 'PROOF-UNPARSEABLE', `the ${split.unclosed} is never closed`);
  if (value.includes('\ufffd')) return blocking(line, 'PROOF-UNPARSEABLE', 'the command is not UTF-8');
  if (!split.argv[0]) return blocking(line, 'PROOF-UNPARSEABLE', 'the command names no program');
  return { kind, value };
}
