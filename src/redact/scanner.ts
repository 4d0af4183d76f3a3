import type { Span } from './spans.ts';

export interface Rule {
  /** Text of three characters or more, in any case, without which the rule cannot match. */
  readonly cues: readonly string[];
  /**
   * The secrets, in order, that belong to the cue at `at`. The rule is not asked again before the end
   * of the last one. To keep the scan linear, it must give up within a fixed distance or by its next cue.
   */
  find(text: string, at: number): readonly Span[] | undefined;
}

/** The cue that stands for the start of a run of four digits or more. */
export const FOUR_DIGITS = '0000';

export interface Scanner {
  /** False means that no rule can match. True is only a hint. */
  mayMatch(text: string): boolean;
  findSecrets(text: string): Span[] | undefined;
}

/**
 * One pass with one table look-up a character, however many rules there are. A regular expression of
 * all the cues would have to be compiled by every hook process, and tries each alternative in turn.
 */
export function scannerOf(rules: readonly Rule[]): Scanner {
  const buckets = new Map<number, { cue: string; rule: Rule }[]>();
  /** For each trigram, one bit for each character that may come fourth in a cue. */
  const fourths = new Int32Array(TRIGRAMS);
  for (const rule of rules) {
    for (const cue of rule.cues) {
      const trigram = trigramAt(cue, 0);
      fourths[trigram] = (fourths[trigram] as number) | (cue.length > 3 ? 1 << foldAt(cue, 3) : -1);
      buckets.set(trigram, buckets.get(trigram)?.concat({ cue, rule }) ?? [{ cue, rule }]);
    }
  }

  /** Where a cue may start, in rising order. */
  function candidates(text: string): number[] | undefined {
    const bytes = bytesOf(text);
    let places: number[] | undefined;
    for (let at = 0; ; at++) {
      at = nextCandidate(fourths, FOLDED, bytes, at, text.length);
      if (at < 0) return places;
      places ??= [];
      places.push(at);
    }
  }

  function findSecrets(text: string): Span[] | undefined {
    const places = candidates(text);
    if (!places) return undefined;
    let found: { spans: Span[]; resumeAt: Map<Rule, number> } | undefined;
    for (const at of places) {
      for (const { cue, rule } of buckets.get(trigramAt(text, at)) ?? []) {
        if (!hasCue(text, at, cue) || at < (found?.resumeAt.get(rule) ?? 0)) continue;
        for (const span of rule.find(text, at) ?? NONE) {
          found ??= { spans: [], resumeAt: new Map() };
          found.spans.push(span);
          found.resumeAt.set(rule, span[1]);
        }
      }
    }
    return found?.spans;
  }

  return { mayMatch: (text) => candidates(text) !== undefined, findSecrets };
}

/** The hot loop. It calls nothing and is handed its tables, so that V8 keeps them in registers. */
function nextCandidate(
  fourths: Int32Array,
  folded: Uint8Array,
  bytes: Buffer,
  from: number,
  end: number,
): number {
  let trigram = 0;
  for (let at = from; at <= end; at++) {
    const next = folded[bytes[at] as number] as number;
    if (((fourths[trigram] as number) >> next) & 1 && at >= from + 3) return at - 3;
    trigram = ((trigram << 5) | next) & (TRIGRAMS - 1);
  }
  return -1;
}

const NONE: readonly Span[] = [];
const TRIGRAMS = 1 << 15;
const scratch = Buffer.allocUnsafeSlow(16_384);

/** Each character's low byte, then a zero. Bytes are scanned twice as fast as a string. */
function bytesOf(text: string): Buffer {
  const { length } = text;
  const bytes = length < scratch.length ? scratch : Buffer.allocUnsafeSlow(length + 1);
  if (length > 48) bytes.write(text, 'latin1');
  else for (let at = 0; at < length; at++) bytes[at] = text.charCodeAt(at);
  bytes[length] = 0;
  return bytes;
}

/** Five bits for a character: letters whatever their case, and one value for all digits. Others collide. */
const FOLDED = new Uint8Array(256);
for (let code = 0; code < 256; code++) FOLDED[code] = code & 31;
FOLDED.fill(27, 48, 58);

function foldAt(text: string, at: number): number {
  return FOLDED[text.charCodeAt(at) & 255] as number;
}

function trigramAt(text: string, at: number): number {
  return (foldAt(text, at) << 10) | (foldAt(text, at + 1) << 5) | foldAt(text, at + 2);
}

function hasCue(text: string, at: number, cue: string): boolean {
  if (at + cue.length > text.length) return false;
  if (cue === FOUR_DIGITS) return !isDigit(text, at - 1) && isDigit(text, at) && isDigit(text, at + 3);
  for (let i = 0; i < cue.length; i++) {
    if ((text.charCodeAt(at + i) | 32) !== (cue.charCodeAt(i) | 32)) return false;
  }
  return true;
}

function isDigit(text: string, at: number): boolean {
  const code = at < 0 ? 0 : text.charCodeAt(at);
  return code >= 48 && code <= 57;
}
