import { RE2JS } from 're2js';
import { messageOf, ShadowError } from '../error.ts';
import { MARKER, type Span } from './spans.ts';
import { findSecrets, redactFound } from './text.ts';
import { type Redactor, redactorOf } from './value.ts';

/** The built-in rules, and the user's patterns in RE2 syntax. Throws CONFIG_INVALID for a bad pattern. */
export function redactorWith(patterns: readonly string[]): Redactor {
  // `ü` is one character or two, by the editor or the file system that it came from.
  const spellings = patterns
    .flatMap(readings)
    .flatMap((pattern) => [pattern, pattern.normalize('NFC'), decomposed(pattern)]);
  const compiled = [...new Set(spellings)].map(compile);
  function find(text: string): Span[] | undefined {
    const spans = [findSecrets(text) ?? [], ...compiled.map((pattern) => matchesOf(pattern, text))].flat();
    return spans.length > 0 ? spans : undefined;
  }
  return redactorOf((text) => redactFound(text, find));
}

/** Taken at their word, two usual slips would match nothing: `/falcon/i`, and `"\b"`, which in JSON is a backspace. */
function readings(written: string): string[] {
  const pattern = written.replaceAll('\b', '\\b');
  const [, body = '', flags] = /^\/([^/]+)\/(i|g|gi|ig)?$/.exec(pattern) ?? [];
  // A plain `/srv/` is a folder.
  const isLiteral = flags !== undefined || /[\\[|]/.test(body);
  return isLiteral ? [pattern, (flags?.includes('i') ? '(?i)' : '') + body] : [pattern];
}

/** A class or an escape is left as it is, since it cannot hold a letter of two characters. */
function decomposed(pattern: string): string {
  return pattern
    .normalize('NFC')
    .replace(
      /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|(\P{ASCII})/gsu,
      (part, letter?: string) =>
        letter && letter !== letter.normalize('NFD') ? `(?:${letter.normalize('NFD')})` : part,
    );
}

function compile(pattern: string): RE2JS {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(pattern);
  } catch (cause) {
    throw new ShadowError(
      'CONFIG_INVALID',
      `the redaction pattern ${JSON.stringify(pattern)} is not valid: ${messageOf(cause)}`,
      'correct it under "redact" in config.json; the syntax is RE2, without lookaround or backreferences',
      { cause },
    );
  }
  if (matchesEmpty(compiled)) {
    throw new ShadowError(
      'CONFIG_INVALID',
      `the redaction pattern ${JSON.stringify(pattern)} matches the empty string`,
      'make it match at least one character, for example with + in place of *',
    );
  }
  return compiled;
}

/** The second probe has a word boundary, for a pattern such as `\b\d*`. */
function matchesEmpty(pattern: RE2JS): boolean {
  return ['', 'a', '0'].some((probe) => matchesOf(pattern, probe).some(([start, end]) => start === end));
}

function matchesOf(pattern: RE2JS, text: string): Span[] {
  const spans: Span[] = [];
  for (const matcher = pattern.matcher(text); matcher.find(); ) {
    spans.push([outsideMarker(text, matcher.start(), 0), outsideMarker(text, matcher.end(), MARKER.length)]);
  }
  return spans;
}

/** Moves a position inside a marker to one of its edges, so that `[A-Z]{8}` does not nest markers. */
function outsideMarker(text: string, at: number, edge: number): number {
  const from = Math.max(0, at - MARKER.length + 1);
  const offset = text.slice(from, at + MARKER.length - 1).indexOf(MARKER);
  return offset < 0 ? at : from + offset + edge;
}
