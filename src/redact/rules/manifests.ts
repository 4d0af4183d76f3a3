/** Every value in a Kubernetes Secret, as YAML or JSON. Its names, such as `DATABASE_URL`, give nothing away. */
import { isPlaceholder } from '../literals.ts';
import type { Rule } from '../scanner.ts';
import { matchAt, type Span } from '../spans.ts';

/** Inside a JSON string, line breaks and quotes are escaped. These capture them as they are written. */
const YAML_KIND = /kind: ["']?Secret["']?(?: {1,8}#[^\n\\]{0,200})? {0,8}\r?(\n|(?:\\{1,2}r)?\\{1,2}n|$)/y;
const JSON_KIND = /(?<=(\\{0,3}"))kind\1: ?\1Secret\1/y;
/** Any line number, the indentation with the marks of diffs and lists, and a name. */
const YAML_LINE = /^( *\d+[\t→])?([ +-]*)(["']?[\w.-]{1,253}["']?:(?: +|\r?$))?/;
const END_OF_STRING = /(?<!\\)"[,}\]]|\n/;
const END_OF_INNER_STRING = /(?<!\\)\\?"[,}\]]|\n/;
const JSON_TOKEN = /\\+"?|["{}]/g;
const DATA = /^(?:data|stringData)(?::|$)/;
/** Secrets nested in each other are each read to their end, so depth must be bounded. */
const DEEPEST = 24;

export const secretManifests: Rule = {
  cues: ['kind'],
  find(text, at) {
    const [quote, lineEnd] = [matchAt(JSON_KIND, text, at)?.[1], matchAt(YAML_KIND, text, at)?.[1]];
    const values = quote
      ? jsonValues(text, at, quote)
      : lineEnd !== undefined && yamlValues(text, at, lineEnd || '\n');
    return values ? [...values].filter((span) => !isPlaceholder(text.slice(...span).trim())) : undefined;
  },
};

function* jsonValues(text: string, kind: number, quote: string): Generator<Span> {
  let [at, depth, name] = [startOfObject(text, kind - quote.length, quote), 0, ''];
  let opened: number | undefined;
  while (depth >= 0 && depth < DEEPEST) {
    const { 0: token = '', index = 0 } = matchAt(JSON_TOKEN, text, at) ?? {};
    if (!token) return;
    at = index + token.length;
    const isQuote = token.endsWith('"') && token.length % (2 * quote.length) === quote.length;
    if (opened === undefined) {
      if (isQuote) opened = at;
      else if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    } else if (isQuote) {
      const [end, isName] = [at - quote.length, text[at] === ':'];
      if (depth === 0 && isName) name = text.slice(opened, end);
      if (depth === 0 && isName && name === 'kind' && opened > kind) return;
      if (depth === 1 && !isName && DATA.test(name)) yield [opened, end];
      opened = undefined;
    }
  }
}

/** The kind is the first member, or comes some way after the version. */
function startOfObject(text: string, kind: number, quote: string): number {
  if (/\{(?:\s|\\+n)*$/.test(text.slice(Math.max(0, kind - 64), kind))) return kind;
  const from = Math.max(0, text.lastIndexOf(`${quote}kind${quote}`, kind - 1));
  const version = text.slice(from, kind).lastIndexOf(`${quote}apiVersion${quote}`);
  return version < 0 ? kind : from + version;
}

interface Line {
  start: number;
  text: string;
  depth: number;
  startsItem: boolean;
  name: string;
  value: string;
}

function* yamlValues(text: string, kind: number, separator: string): Generator<Span> {
  const own = lineAround(text, kind, separator);
  if (own.depth > DEEPEST) return;
  const lines = [...linesBeside(text, own, separator, -1)]
    .reverse()
    .concat(own, [...linesBeside(text, own, separator, 1)]);
  const end = separator.endsWith('\\\\n') ? END_OF_INNER_STRING : END_OF_STRING;
  let isData = false;
  for (const line of lines.filter((each) => !isAside(each))) {
    const { start, depth, name, value } = line;
    if (depth === own.depth) isData = DATA.test(name);
    const from = start + line.text.length - value.length;
    const cut = isData && separator !== '\n' ? value.search(end) : -1;
    if (isData && value[0] !== '#') yield [from, from + (cut < 0 ? value.length : cut)];
    if (value[cut] === '\n') return;
  }
}

/** The rest of the mapping that holds the kind, upwards or downwards. */
function* linesBeside(text: string, kind: Line, separator: string, step: 1 | -1): Generator<Line> {
  for (let last = kind; ; ) {
    const at = step > 0 ? last.start + last.text.length + separator.length : last.start - separator.length;
    if (at <= 0 || at >= text.length) return;
    const line = lineAround(text, at, separator);
    const lower = step > 0 ? line : last;
    if (lower.startsItem && lower.depth <= kind.depth) return;
    const isOwnVersion = step > 0 && last === kind && line.name.startsWith('apiVersion');
    if (line.depth <= kind.depth && /(?:kind|apiVersion):/.test(isOwnVersion ? line.value : line.text))
      return;
    if (/^[\s\d→+]*---\r?$/.test(line.text) || (line.depth < kind.depth && !isAside(line))) return;
    yield line;
    last = line;
  }
}

function lineAround(whole: string, at: number, separator: string): Line {
  const before = at < separator.length ? -1 : whole.lastIndexOf(separator, at - separator.length);
  const [start, end] = [before < 0 ? 0 : before + separator.length, whole.indexOf(separator, at)];
  const text = whole.slice(start, end < 0 ? undefined : end);
  const [head = '', , indent = '', name = ''] = YAML_LINE.exec(text) ?? [];
  return {
    start,
    text,
    depth: indent.length,
    startsItem: indent.endsWith('- '),
    name,
    value: text.slice(head.length),
  };
}

/** Blank lines, comments and a template's directions may have any indentation. */
function isAside({ name, value }: Line): boolean {
  return name === '' && /^(?:\r?$|#|\{\{)/.test(value);
}
