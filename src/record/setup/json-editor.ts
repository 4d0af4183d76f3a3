// Our entries and members in a JSON file. They are found by the launcher that they call, wherever they have
// moved and however the file was reformatted.
import { hash } from 'node:crypto';
import { getNodeValue, type Node } from 'jsonc-parser';
import { isObject, type Json } from '../../json.ts';
import type { JsonChange } from './contract.ts';
import type { Editor, Presence, Undo } from './editor.ts';
import {
  append,
  endOf,
  insideOf,
  lineEndOf,
  memberOf,
  parseJson,
  remove,
  replace,
  splice,
  TextFault,
} from './json-text.ts';
import type { Launchers } from './launchers.ts';

export class JsonEditor implements Editor<JsonChange> {
  constructor(private readonly launchers: Launchers) {}

  presence(text: string, change: JsonChange): Presence {
    const trail = checkedTrail(text, change);
    const target = trail[change.path.length];
    const [ours, ...repeats] = this.#ours(target, change);
    if (!ours) return change.kind === 'member' && target ? 'taken' : 'missing';
    const entry =
      change.kind === 'entry' ? target?.children?.find((item) => endOf(item) >= endOf(ours)) : ours;
    const isWhole = repeats.length === 0 && holds(getNodeValue(entry as Node), change.value);
    return isWhole && lacking(trail[0], change).length === 0 ? 'whole' : 'altered';
  }

  add(original: string, change: JsonChange, undo: Undo): string {
    let text = withRequired(original, change, undo);
    const target = trailIn(text, change)[change.path.length];
    const [ours, ...repeats] = this.#ours(target, change);
    // In place, because Codex trusts a hook by its position.
    if (ours && repeats.length === 0 && (ours === target || ours.parent === target)) {
      return replace(text, ours, change.value);
    }
    if (ours) text = this.#without(text, change, undo);
    return insert(text, change, undo);
  }

  remove(original: string, change: JsonChange, undo: Undo): string {
    const text = this.#without(original, change, undo);
    if (text === original) return text;
    let bare = text;
    for (const name of undo.required?.names ?? []) {
      const member = memberOf(parseJson(bare, change), name);
      if (member) bare = pruned(remove(bare, member), { ...change, path: [] }, undo);
    }
    if (undo.shell && bare.endsWith(undo.shell)) bare = bare.slice(0, -undo.shell.length);
    if (undo.isNew && /^\s*(\{\})?\s*$/.test(bare)) return '';
    // Required members stay for as long as anything else may need them.
    return !undo.required || hash('sha256', bare) === undo.required.hash ? bare : text;
  }

  #without(text: string, change: JsonChange, undo: Undo): string {
    const [ours] = this.#ours(trailIn(text, change)[change.path.length], change);
    return ours ? this.#without(pruned(remove(text, ours), change, undo), change, undo) : text;
  }

  #ours(target: Node | undefined, { kind, value }: JsonChange): Node[] {
    if (!target) return [];
    if (kind === 'member') {
      const found = getNodeValue(target) as Json;
      return holds(found, value) || this.launchers.areCalledBy(JSON.stringify(found)) ? [target] : [];
    }
    const callsHook = (node: Node): boolean =>
      this.launchers.isHookCalledBy(JSON.stringify(getNodeValue(node)));
    return (target.type === 'array' ? (target.children ?? []) : []).flatMap((entry) => {
      if (!callsHook(entry)) return holds(getNodeValue(entry), value) ? [entry] : [];
      // The user may have put a hook of their own into our group.
      const group = memberOf(entry, 'hooks')?.children ?? [];
      return group.every(callsHook) ? [entry] : group.filter(callsHook);
    });
  }
}

/** Whether `found` has all of `wanted`. The user and the host may add to what we wrote. */
function holds(found: Json | undefined, wanted: Json): boolean {
  if (Array.isArray(wanted)) {
    return Array.isArray(found) && wanted.every((item) => found.some((other) => holds(other, item)));
  }
  if (!isObject(wanted)) return found === wanted;
  return isObject(found) && Object.entries(wanted).every(([name, value]) => holds(found[name], value));
}

/** The root, and then each value along the path for as far as it exists. */
function trailIn(text: string, { path, allowsComments }: JsonChange): Node[] {
  const trail: Node[] = [];
  let node = parseJson(text, { path, allowsComments });
  while (node) {
    const name = path[trail.push(node) - 1];
    node = name === undefined ? undefined : memberOf(node, name);
  }
  return trail;
}

function checkedTrail(text: string, change: JsonChange): Node[] {
  const trail = trailIn(text, change);
  for (const [depth, { type, offset }] of trail.entries()) {
    const last = change.kind === 'entry' ? 'array' : type;
    const wanted = depth < change.path.length ? 'object' : last;
    const name = depth === 0 ? 'the file' : `"${change.path.slice(0, depth).join('.')}"`;
    if (type !== wanted)
      throw new TextFault(text, offset, `${name} must be a JSON ${wanted}, but is of type ${type}`);
  }
  return trail;
}

const lacking = (root: Node | undefined, { requires = {} }: JsonChange): [string, Json][] =>
  Object.entries(requires).filter(([name]) => !memberOf(root, name));

const keyOf = (path: string[], depth: number): string => JSON.stringify(path.slice(0, depth));

function withRequired(original: string, change: JsonChange, undo: Undo): string {
  let text = original;
  const root = parseJson(text, change);
  if (!root) {
    undo.shell = `${text.trim() === '' || text.endsWith('\n') ? '' : lineEndOf(text)}{}${lineEndOf(text)}`;
    text += undo.shell;
  }
  for (const [name, value] of lacking(root, change)) {
    undo.required ??= { names: [], hash: hash('sha256', original) };
    undo.required.names.push(name);
    text = insert(text, { ...change, kind: 'member', path: [name], value }, undo);
  }
  return text;
}

function insert(text: string, change: JsonChange, undo: Undo): string {
  const trail = trailIn(text, change);
  const container = trail.at(-1) as Node;
  const depth = trail.length - 1;
  const inside = insideOf(text, container);
  if (inside.trim() === '') undo.blanks = { ...undo.blanks, [keyOf(change.path, depth)]: inside };
  const [name, ...absent] = change.path.slice(depth);
  if (name === undefined) return append(text, container, change.value);
  const leaf = change.kind === 'entry' ? [change.value] : change.value;
  const value = absent.reduceRight((inner: Json, outer) => ({ [outer]: inner }), leaf);
  return append(text, container, value, name);
}

/** A container that a removal left empty gets its old space back, or goes if it was not there before us. */
function pruned(text: string, change: JsonChange, undo: Undo): string {
  const trail = trailIn(text, change);
  const container = trail.at(-1) as Node;
  const depth = trail.length - 1;
  if (!container.children || insideOf(text, container).trim() !== '') return text;
  const blank = undo.blanks?.[keyOf(change.path, depth)];
  if (blank === undefined && depth > 0) return pruned(remove(text, container), change, undo);
  return splice(text, container.offset + 1, endOf(container) - 1, blank);
}
