// Adds an item to JSON text and takes it out again, touching no other byte. jsonc-parser's own `modify`
// reformats the lines around an edit, so it could not be undone.
import {
  type JSONPath,
  type JSONVisitor,
  type Node,
  type NodeType,
  type ParseErrorCode,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { Json } from '../../json.ts';
import type { JsonChange } from './contract.ts';

/** What is wrong with a file's text, before the file's name is known. */
export class TextFault extends Error {
  constructor(text: string, offset: number, cause: string) {
    super(`line ${text.slice(0, offset).split('\n').length}: ${cause}`);
  }
}

/** For the space between values, where no string can be. */
const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

type Sought = Pick<JsonChange, 'path' | 'allowsComments'>;
type Growing = { -readonly [Name in keyof Node]: Node[Name] };

/** One edit looks at the same text several times, and a host's state file can be many megabytes. */
let latest: WeakRef<{ text: string; key: string; root: Node | undefined }> | undefined;

/** Undefined for text that holds no value yet. Only what lies on the path, or under its end, has children. */
export function parseJson(text: string, sought: Sought): Node | undefined {
  const [known, key] = [latest?.deref(), JSON.stringify([sought.path, sought.allowsComments])];
  if (known?.key === key && known.text === text) return known.root;
  const root = parseAnew(text, sought);
  latest = new WeakRef({ text, key, root });
  return root;
}

/** jsonc-parser's own tree of a whole file takes ten times the file's size. */
function parseAnew(text: string, { path, allowsComments = false }: Sought): Node | undefined {
  const top: Growing = { type: 'array', offset: 0, length: 0, children: [] };
  const open = [top];
  const add = (node: Growing): Growing => {
    const parent = open.at(-1) as Growing;
    parent.children?.push(Object.assign(node, parent === top ? {} : { parent }));
    return node;
  };
  const endMember = (end: number): void => {
    const last = open.at(-1) as Growing;
    if (last.type === 'property') (open.pop() as Growing).length = end - last.offset;
  };
  const begin =
    (type: 'object' | 'array') =>
    (offset: number, _length: number, _line: number, _column: number, place: () => JSONPath) => {
      // The visitor could skip the others, but would then keep quiet about their errors.
      const isSought = place().every((step, depth) => step === (path[depth] ?? step));
      open.push(add({ type, offset, length: 0, children: isSought ? [] : undefined }));
    };
  const end = (offset: number): void => {
    const node = open.pop() as Growing;
    node.length = offset + 1 - node.offset;
    endMember(offset + 1);
  };
  const visitor: JSONVisitor = {
    onObjectBegin: begin('object'),
    onArrayBegin: begin('array'),
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty(value, offset, length) {
      open.push(
        add({ type: 'property', offset, length, children: [{ type: 'string', value, offset, length }] }),
      );
    },
    onLiteralValue(value, offset, length) {
      add({ type: value === null ? 'null' : (typeof value as NodeType), value, offset, length });
      endMember(offset + length);
    },
    onError(error, offset) {
      throw faultOf(text, error, offset);
    },
  };
  const options = {
    disallowComments: !allowsComments,
    allowTrailingComma: allowsComments,
    allowEmptyContent: true,
  };
  // A space in place of a byte-order mark keeps every offset.
  visit(text.replace(/^\uFEFF/, ' '), visitor, options);
  return top.children?.[0];
}

function faultOf(text: string, error: ParseErrorCode, offset: number): TextFault {
  const name = printParseErrorCode(error);
  const before = text.slice(0, offset).trimEnd();
  if (name === 'InvalidCommentToken') {
    return new TextFault(text, offset, 'a comment, which this host does not allow');
  }
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset))) {
    return new TextFault(text, before.length, 'a trailing comma, which this host does not allow');
  }
  return new TextFault(text, offset, `not JSON (${name.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`);
}

/** Of two members with one name the last counts, as in `JSON.parse`. */
export function memberOf(object: Node | undefined, name: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
}

export const endOf = (node: Node): number => node.offset + node.length;
export const insideOf = (text: string, node: Node): string => text.slice(node.offset + 1, endOf(node) - 1);

export function splice(text: string, from: number, to: number, insert = ''): string {
  return text.slice(0, from) + insert + text.slice(to);
}

/** Adds a member, or without a name an element, after the others. The space in an empty container is lost. */
export function append(text: string, container: Node, value: Json, name?: string): string {
  const inside = insideOf(text, container);
  const isBlank = inside.trim() === '';
  const isSpread = isBlank ? !container.parent || text.trim().includes('\n') : inside.includes('\n');
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const step = indentStep(text);
  const startsLine = last && text.lastIndexOf('\n', last.offset) > container.offset;
  const lead = isSpread ? lineEndOf(text) + (startsLine ? indentAt(text, last.offset) : outer + step) : '';
  const label = name === undefined ? '' : `${JSON.stringify(name)}:${isSpread ? ' ' : ''}`;
  const item = lead + label + JSON.stringify(value, null, isSpread ? step : '').replaceAll('\n', lead);
  const close = endOf(container) - 1;
  if (isBlank)
    return splice(text, container.offset + 1, close, isSpread ? item + lineEndOf(text) + outer : item);
  // After any comment, so that it stays with what it describes.
  const at = spaceBefore(text, close);
  if (!last) return splice(text, at, at, item);
  if (commaIn(text, endOf(last), close) !== undefined) return splice(text, at, at, `${item},`);
  return splice(splice(text, at, at, item), endOf(last), endOf(last), ',');
}

export function replace(text: string, node: Node, value: Json): string {
  const step = text.slice(node.offset, endOf(node)).includes('\n') ? indentStep(text) : '';
  const lead = lineEndOf(text) + indentAt(text, node.offset);
  return splice(text, node.offset, endOf(node), JSON.stringify(value, null, step).replaceAll('\n', lead));
}

/** Takes out a value, with its name, its comma and the space before it. */
export function remove(text: string, value: Node): string {
  const item = value.parent?.type === 'property' ? value.parent : value;
  const container = item.parent as Node;
  const siblings = container.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(item) + step]);
  const after = commaIn(text, endOf(item), next?.offset ?? endOf(container));
  const before = previous && after === undefined ? commaIn(text, endOf(previous), item.offset) : undefined;
  let rest = after === undefined ? text : splice(text, after, after + 1);
  // The line break stays when something else shares the line: a line comment above would swallow it.
  const space = spaceBefore(text, item.offset);
  const sharesLine = /^[ \t]*\S/.test(rest.slice(endOf(item)));
  const gap = text.slice(previous ? endOf(previous) : container.offset, space);
  const comment = gap.match(COMMENTS)?.at(-1);
  const isUnderComment = comment?.startsWith('//') && gap.endsWith(comment);
  rest = splice(rest, sharesLine && isUnderComment ? item.offset : space, endOf(item));
  return before === undefined ? rest : splice(rest, before, before + 1);
}

function commaIn(text: string, from: number, to: number): number | undefined {
  const blanked = text.slice(from, to).replace(COMMENTS, (comment) => ' '.repeat(comment.length));
  return blanked.includes(',') ? from + blanked.indexOf(',') : undefined;
}

function spaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
