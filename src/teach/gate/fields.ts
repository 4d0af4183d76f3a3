// The fields of a request, by which the gate sees that a value went into another one.
import { parseObject } from '../../json.ts';
import { tidy } from '../page/phrases.ts';

export type Field = [name: string, value: string];

export interface Request {
  method: string;
  url: string;
  postData?: string;
}

const PART = /^content-disposition: form-data; name="([^"]*)"\r\n(?:[^\r\n]+\r\n)*\r\n(.*?)\r\n--/gims;
const MAX_DEPTH = 20;

/** Those of its query, and of its body as a form or as JSON. */
export function fieldsOf({ url, postData = '' }: Request): Field[] {
  const data = parseObject(`{"body":${postData}}`);
  const body = postData.startsWith('--')
    ? Array.from(postData.matchAll(PART), ([, name, value]) => [name, value] as Field)
    : data
      ? leavesOf(data.body, [])
      : new URLSearchParams(postData);
  const seen = new Map<string, number>();
  return [...new URL(url).searchParams, ...body].flatMap(([name, value]): Field[] => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return tidy(value) ? [[count > 1 ? `${name} (${count})` : name, tidy(value)]] : [];
  });
}

function leavesOf(value: unknown, path: string[]): Field[] {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), String(value ?? '')]];
  if (path.length === MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, [...path, name]));
}

/** Says which value has left its field of the demonstration for one that did not hold it. */
export function misplaced(shown: Field[], sent: Field[]): string | undefined {
  const [before, now] = [new Map(shown), new Map(sent)];
  for (const [name, value] of shown) {
    if (now.get(name) === value) continue;
    // A page may make up a name, such as the id of a new record.
    const other = sent.find(
      ([each, held]) =>
        held === value &&
        before.get(each) !== value &&
        (before.has(each) || now.has(name) || !/\d/.test(each)),
    );
    if (other) return `"${value}" as ${other[0]}, where the demonstration sent it as ${name}`;
  }
  return undefined;
}
