// The terms by which a lesson is found: its words and the parts of its names, stemmed, less the commonest.
import { stemmer } from 'stemmer';
import { termsOf, wordsOf } from '../words.ts';

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being but by can could did do does doing
  don for from had has have he her him his how i if in into is it its ll me my of on or our re s she should so some t
  than that the their them then there these they this those to ve was we were what when where which while who whom
  why will with would you your`.split(/\s+/),
);
/** Anything longer is encoded data, which its start identifies. */
const LONGEST_TERM = 64;

/** Letters that Unicode does not take apart, as people type them. */
const TYPED_AS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  أ: 'ا',
  إ: 'ا',
  آ: 'ا',
  ک: 'ك',
  ی: 'ي',
  ى: 'ي',
};
/** Hebrew's and Arabic's vowel signs, and Devanagari's nukta, which most writers leave out. */
const UNWRITTEN = /[\u0591-\u05c7\u0640\u064b-\u0652\u093c]/g;
/** Arabic's and Persian's. The last four bits of each are its value. */
const DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
/** The endings of case and number in Cyrillic and Greek, and Arabic's article. Three letters always stay. */
const AFFIX = /(?<=...)(?:[аеиоуыэюяьіє][вгмх]?|[αεηιουω][ςσν]?)+$|^[وب]?ال(?=...)/;

/** In order, with repeats. */
export function stemsOf(text: string): string[] {
  const words =
    termsOf(unbroken(text))
      .toLowerCase()
      .match(/[a-z0-9\x80-\uffff]+/g) ?? [];
  return words
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => (word.length > LONGEST_TERM ? word.slice(0, LONGEST_TERM).toWellFormed() : stemOf(word)));
}

/** A soft hyphen parts nothing. For Persian's non-joiner people type a space or nothing, so both forms count. */
function unbroken(text: string): string {
  if (!/[\u00ad\u200c]/.test(text)) return text;
  return text
    .replaceAll('\u00ad', '')
    .replace(/\S+/g, (word) => (word.includes('\u200c') ? `${word} ${word.replaceAll('\u200c', '')}` : word));
}

function stemOf(word: string): string {
  if (!/[^\0-\x7f]/.test(word)) return stemmer(word);
  const bare = word.replace(UNWRITTEN, '').replace(/./g, (letter) => TYPED_AS[letter] ?? letter) || word;
  return stemmer(bare.replace(AFFIX, '').replace(DIGIT, (digit) => String(digit.charCodeAt(0) & 15)));
}

/** A query's terms, each with its share. One long name has many terms, and must not outweigh all the other words. */
export function termsAskedIn(query: string): Map<string, number> {
  const shares = new Map<string, number>();
  for (const word of wordsOf(unbroken(query))) {
    const stems = new Set(stemsOf(word));
    for (const stem of stems) shares.set(stem, Math.max(shares.get(stem) ?? 0, 1 / Math.cbrt(stems.size)));
  }
  return shares;
}
