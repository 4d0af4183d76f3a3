// A plan's headings and list items, as its rendered Markdown shows them.
import MarkdownIt from 'markdown-it';

export interface Heading {
  level: number;
  text: string;
  line: number;
}

export interface Item {
  /** The source of its first paragraph, on one line. */
  text: string;
  line: number;
  /** Its last line, those of nested items included. */
  end: number;
  isNested: boolean;
}

export interface Outline {
  blocks: (Heading | Item)[];
  /** By line: whether it is an item's own text, or an example or comment that the author closed. */
  accounted: ('item' | 'hidden' | undefined)[];
}

// Inline parsing is left for the few texts that need it. mdast takes forty times as long on a large plan.
const blockParser = new MarkdownIt('commonmark');
blockParser.core.ruler.enableOnly(['normalize', 'block']);
const inlineParser = new MarkdownIt('commonmark');

export function outlineOf(lines: string[]): Outline {
  const { blocks, accounted }: Outline = { blocks: [], accounted: new Array(lines.length + 1) };
  const tokens = blockParser.parse(lines.join('\n'), {});
  let depth = 0;
  for (const [at, { type, tag, map, content, markup }] of tokens.entries()) {
    if (type === 'list_item_close') depth--;
    if (!map) continue;
    const line = map[0] + 1;
    const end = lastFilled(lines, map[1]);
    if (type === 'heading_open' && depth === 0) {
      blocks.push({ level: Number(tag[1]), text: plainText(tokens[at + 1]?.content ?? ''), line });
    } else if (type === 'list_item_open') {
      const inline = tokens[at + 1]?.type === 'paragraph_open' ? tokens[at + 2] : undefined;
      const [from, to] = inline?.map ?? [map[0], map[0]];
      const text = unwrapped(inline?.content ?? '');
      blocks.push({ text: withoutLastComment(text), line: from + 1, end, isNested: depth++ > 0 });
      accounted.fill('item', from + 1, to + 1);
    } else if (
      (type === 'fence' && end > line && lines[end - 1]?.includes(markup)) ||
      (type === 'html_block' && /^\s*<!--/.test(content) && content.includes('-->'))
    ) {
      accounted.fill('hidden', line, end + 1);
    }
  }
  return { blocks, accounted };
}

/** The last line, up to `line`, that is not blank. */
export function lastFilled(lines: string[], line: number): number {
  let last = line;
  while (last > 1 && !lines[last - 1]?.trim()) last--;
  return last;
}

function unwrapped(paragraph: string): string {
  return paragraph
    .split('\n')
    .map((line) => line.trim())
    .join(' ');
}

function withoutLastComment(text: string): string {
  const start = text.endsWith('-->') ? text.lastIndexOf('<!--') : -1;
  return start < 0 ? text : text.slice(0, start).trimEnd();
}

/** Without emphasis, link targets, comments or escapes. */
export function plainText(source: string): string {
  if (!/[\\*_`<&[]/.test(source)) return source.trim();
  const tokens = inlineParser.parseInline(source, {})[0]?.children ?? [];
  return tokens
    .map(({ type, content }) => (type === 'softbreak' ? ' ' : content.startsWith('<!--') ? '' : content))
    .join('')
    .trim();
}

/** Source that renders as the text was typed, so that `__init__.py` is not made bold. Code in backticks stays code. */
export function asMarkdown(text: string): string {
  if (plainText(text) === text.replaceAll('`', '').trim()) return text;
  return text.replace(/(`+).+?\1|[\\*_<&[]/g, (found, ticks) => (ticks ? found : `\\${found}`));
}

/** A command is taken as it was typed, since its backslashes and stars are its own. Backticks around it go. */
export function literalText(source: string): string {
  const [, ticks, code] = /^(`+)([^`].*)\1$/.exec(source.trim()) ?? [];
  return ticks && code && !code.includes(ticks) ? code.trim() : source.trim();
}
