// Makes a lesson's payload from what its writer gave: secrets go first, then each source is looked at.
import { ShadowError } from '../error.ts';
import { toPlainJson } from '../ledger/capture.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Redactor } from '../redact/index.ts';
import type { Lesson, Written } from './lesson.ts';
import type { Project } from './project.ts';
import type { Source } from './sources/source.ts';

export const LIMITS = { content: 100_000, label: 200, source: 2000, items: 100 };

export interface Given {
  content: string;
  category?: string;
  tags?: string[];
  sources?: string[];
  metadata?: unknown;
}

export function compose(
  given: Given,
  { main }: Pick<Project, 'main'>,
  redact: Redactor,
  cite = (ref: string): Source => ({ kind: 'note', ref }),
): Written {
  // Each is redacted alone, since a rule may read a member's name, such as a tag's, as that of a secret.
  const clean = (text: string): string =>
    (redact(text.toWellFormed().replaceAll('\0', ' ')) as string).trim();
  const cleanAll = (texts: string[] = []): string[] => [...new Set(texts.map(clean))].filter(Boolean);
  const content = clean(given.content);
  if (content === '') throw new ShadowError('USAGE', 'the lesson has no text', 'say what was learned');
  return {
    content,
    category: clean(given.category ?? '') || null,
    tags: cleanAll(given.tags),
    sources: cleanAll(given.sources).map(cite),
    folder: clean(main),
    ...(given.metadata !== undefined && { metadata: redact(toPlainJson(given.metadata)) }),
  };
}

/** Equal for texts that differ only in case, spacing or a last full stop. */
export function digestOf(ledger: Ledger, content: string): string {
  return ledger.digest(
    `lesson\n${content
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .replace(/[.。]$/, '')}`,
  );
}

/** What texts with one digest must also share to be one lesson: the case of options and names, as in `-D` or `a_B`. */
export function spellingOf(content: string): string {
  const words = content.normalize().replace(/^\p{L}/u, (first) => first.toLowerCase());
  return String(
    words
      .split(/\s+/)
      .filter((word) => /^\W*-|[_/\\%$=`\p{No}]/u.test(word))
      .map((word) => word.replace(/[.。]$/, '')),
  );
}

/** Of two texts with one digest. A `stored` one that was erased is empty, and may have been spelt in any way. */
export function isSpeltAlike(stored: string, given: string): boolean {
  return stored === '' || spellingOf(stored) === spellingOf(given);
}

export function hasText(ledger: Ledger, { digest, content }: Lesson, text: string): boolean {
  return digest === digestOf(ledger, text) && isSpeltAlike(content, text);
}
