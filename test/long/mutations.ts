// Small seeded changes to a text, to bytes and to a JSON value.
import { chance } from './support.ts';

export const { below, pick } = chance();

const PIECES = [
  ...'\0\t\n\r "\'`\\/|~*_#:=,;<>[]{}()&!?%$@-+.0\ufeff\ufffd\u2028é😀',
  ...[
    '\ud800',
    '\r\n',
    '```',
    '<!--',
    '-->',
    '__proto__',
    '1e999',
    '-1',
    '9'.repeat(30),
    'null',
    '\n\n',
    '\n  ',
  ],
];

const VALUES = [
  ...[
    null,
    true,
    0,
    -1,
    1.5,
    1e21,
    2 ** 53,
    -8.7e15,
    [],
    {},
    [null],
    [[]],
    [{}],
    { toString: 1 },
    { length: 5 },
  ],
  ...[
    '',
    ' ',
    '\0',
    '\ud800',
    '__proto__',
    'constructor',
    '-1',
    '9'.repeat(30),
    'x'.repeat(300),
    '[',
    '{"a":',
    '..',
  ],
  ...['[null]', '[{"role":1,"parts":[null]}]', '0000-00-00T00:00:00Z', '+275760-09-13T00:00:00.000Z'],
];

export function mutateText(text) {
  let result = text;
  for (let left = 1 + below(4); left > 0; left--) {
    const [at, from] = [below(result.length + 1), below(result.length + 1)];
    const put = pick([
      '',
      pick(PIECES),
      pick(PIECES).repeat(1 + below(200)),
      result.slice(from, from + below(80)),
    ]);
    result = result.slice(0, at) + put + result.slice(at + pick([0, 1, below(20)]));
  }
  return result;
}

export function mutateBytes(bytes) {
  const result = Buffer.from(bytes);
  for (let left = 1 + below(3); left > 0; left--)
    result[below(result.length)] = pick([0, 127, 255, below(256)]);
  return below(10) === 0 ? result.subarray(0, below(result.length)) : result;
}

/** Replaces or removes `count` members, at any depth. */
export function mutateJson(value, count = 1 + below(3)) {
  const result = structuredClone(value);
  const places = [];
  (function visit(holder) {
    for (const [name, member] of Object.entries(holder)) {
      places.push([holder, name]);
      if (member && typeof member === 'object') visit(member);
    }
  })(result);
  for (let left = count; left > 0; left--) {
    const [[holder, name], [other, otherName]] = [pick(places), pick(places)];
    const mutated = typeof holder[name] === 'string' && mutateText(holder[name]);
    holder[name] = structuredClone(pick([pick(VALUES), pick(VALUES), other[otherName], mutated, undefined]));
  }
  return JSON.parse(JSON.stringify(result));
}
