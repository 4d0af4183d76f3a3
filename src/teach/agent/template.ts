// The texts of an agent: `{name}` is a parameter, `{#}` any number, and `{{` a brace.
import { ANY_NUMBER } from '../page/phrases.ts';

const SLOT = /\{\{|\{(#|[\p{L}_][\p{L}\p{N}_-]*)\}/gu;
const LITERAL_FIELDS = new Set([
  'action',
  'role',
  'part',
  'secret',
  'key',
  'as',
  'kind',
  'input_type',
  'autocomplete',
]);

export function literal(text: string): string {
  return text.replaceAll('{', '{{');
}

export function parametersIn(template: string): string[] {
  return [...template.matchAll(SLOT)].flatMap(([, name]) => (name && name !== '#' ? name : []));
}

/** Whether it is one parameter and nothing else. */
export const isSlot = (template: string): boolean => /^\{[^{}]+\}$/.test(template);

/** In one pass, so that a value is never read as a template. */
export function fill(
  template: string,
  values: Record<string, string>,
  encode: (value: string) => string = String,
): string {
  return template.replace(SLOT, (_, name?: string) => {
    if (name === undefined) return '{';
    return name === '#' ? ANY_NUMBER : encode(values[name] ?? '');
  });
}

/** A copy with each free text changed. Roles, keys and the like are not free text. */
export function mapStrings<Value>(whole: Value, change: (text: string) => string): Value {
  const map = (value: unknown, field: string): unknown => {
    if (typeof value === 'string') return LITERAL_FIELDS.has(field) ? value : change(value);
    if (Array.isArray(value)) return value.map((item) => map(item, field));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, map(inner, name)]));
  };
  return map(whole, '') as Value;
}
