/** Every value in a Kubernetes Secret, as YAML or JSON. Its names, such as `DATABASE_URL`, give nothing away. */
import { isPlaceholder } from '../literals.ts';
import type { Rule } from '../scanner.ts';
import { matchAt, type Span, searchFrom } from '../spans.ts';

const NEXT_MANIFEST = /apiVersion|(?<!-)---(?=[\r\n]|\\[rn])/gi;
const IS_SECRET = /kind[\\"]{0,4}: ?[\\"']{0,4}Secret\b/;
const FOLLOWS_ITS_KIND = /(?<=kind: Secret(?:\\n|[\s\d→+]){1,32})/y;
const JSON_BLOCK = /"(?:data|stringData)\\{0,3}": ?\{([^{}]*)/dg;
const JSON_VALUE = /": ?\\{0,3}"([^"\\]+)/dg;
/** After any line number or diff mark: the indentation, a name, and the rest. */
const YAML_LINE = /\n(?: *\d+[\t→]|\+)?( *)([\w.-]{1,253}: *)?(.*)/g;

export const secretManifests: Rule = {
  cues: ['apiVersion'],
  find(text, at) {
    const manifest = text.slice(at, searchFrom(NEXT_MANIFEST, text, at + 1));
    if (!IS_SECRET.test(manifest) && !matchAt(FOLLOWS_ITS_KIND, text, at)) return undefined;
    return [...jsonValues(manifest), ...yamlValues(manifest)]
      .filter((span) => !isPlaceholder(manifest.slice(...span)))
      .map(([start, stop]) => [at + start, at + stop]);
  },
};

function* jsonValues(manifest: string): Generator<Span> {
  for (const block of manifest.matchAll(JSON_BLOCK)) {
    const [from = 0, to] = block.indices?.[1] ?? [];
    for (const value of manifest.slice(from, to).matchAll(JSON_VALUE)) {
      const [start = 0, end = 0] = value.indices?.[1] ?? [];
      yield [from + start, from + end];
    }
  }
}

function* yamlValues(manifest: string): Generator<Span> {
  // Inside JSON text, line breaks are escaped. Their stand-in is as long, so places stay true.
  const lines = /^.{0,32}\\n/.test(manifest) ? manifest.replaceAll('\\n', '\r\n') : manifest;
  let blockDepth = Number.POSITIVE_INFINITY;
  for (const { 0: line, 1: indent = '', 2: name = '', 3: rest = '', index } of lines.matchAll(YAML_LINE)) {
    if (rest[0] === '#' || name + rest === '') continue;
    if (indent.length > blockDepth) yield [index + line.length - rest.length, index + line.length];
    else blockDepth = /^(?:data|stringData):/.test(name) ? indent.length : Number.POSITIVE_INFINITY;
  }
}
