// Compares texts as a reader would. It runs in the page and in Node, so both judge alike.

/** Stands for any number in a wanted text. A private-use character, so no page means it. */
export const ANY_NUMBER = '\ue000';
export const NUMBER = /\d+(?:[.,:/-]\d+)*/g;

/** Scripts without spaces have no word edges to respect. */
const LETTER = '(?![\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}])[\\p{L}\\p{N}]';
const STARTS_WORD = new RegExp(`^(?:${LETTER}|${ANY_NUMBER})`, 'u');
const ENDS_WORD = new RegExp(`(?:${LETTER}|${ANY_NUMBER})$`, 'u');
/** What denies a text from earlier in its clause, and from just after it. "Order no 12" denies nothing. */
const DENIAL = anyOf(
  String.raw`not|no(?!:? #?\d)|never|cannot|unable|failed|failure|error|invalid|duplicate|\w+n['’]t`,
  'nicht|kein(?:e[mnrs]?)?|fehler|ungültig\\p{L}*|pas|non(?!-)|aucune?|erreur|impossible|ningun[ao]|ningún',
  'nessun[ao]?|errore|não|nenhuma?|erro|niet|geen|fout|inte|ikke|ei|nie|nem|не|ошибка',
);
const LATE_DENIAL = new RegExp(
  [
    String.raw`^["'”’“»]?:? (?:no(?:$|\n)|(?:is |was |has (?:been )?)?(?:already|failed|invalid|rejected|declined)\b|\w+n['’]t\b)`,
    String.raw`^["'”’“»]?:? (?:\p{L}+ )?(?:not|nicht|bereits|schon|fehlgeschlagen|déjà|échoué|n['’](?:a|est)|ya existe|falló|già|já existe|niet|mislukt|не|уже)(?!\p{L})`,
    '^[^\\n。、,，]{0,12}(?:ません|失敗|失败|できない|済みです|已存在|실패|않)',
  ].join('|'),
  'iu',
);
/** In scripts without spaces, directly before the text. */
const CLOSE_DENIAL = /(?:未|不|[无無]法|[没沒]有?)能?$/;

/** Finds any of these alternatives as whole words, in any script that has them. */
export function anyOf(...words: string[]): RegExp {
  return new RegExp(`(?<!${LETTER})(?:${words.join('|')})(?!${LETTER})`, 'iu');
}

export function tidy(text: string): string {
  return text
    .normalize()
    .replace(/[\s\u200b]+/g, ' ')
    .trim();
}

export const hasLetters = (text: string): boolean => /\p{L}/u.test(text);

function sourceOf(text: string): string {
  return tidy(text)
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replaceAll(ANY_NUMBER, NUMBER.source);
}

/** Tests for the whole text. */
export function whole(text: string, flags = 'i'): RegExp {
  return new RegExp(`^${sourceOf(text)}$`, `u${flags}`);
}

/** Finds whole words only: "3 slots" is not in "13 slots", nor in "1.3 slots". */
export function phrase(text: string, flags = 'i'): RegExp {
  const before = STARTS_WORD.test(text.trim()) ? `(?<!${LETTER}|\\d[.,](?=\\d))` : '';
  const after = ENDS_WORD.test(text.trim()) ? `(?!${LETTER}|(?<=\\d)[.,]\\d)` : '';
  return new RegExp(before + sourceOf(text) + after, `gu${flags}`);
}

export function countIn(lines: string[], text: string): number {
  return lines.join(' ').match(phrase(text))?.length ?? 0;
}

/** Whether the text is there and its clause does not deny it: "not confirmed" does not affirm "confirmed". */
export function affirms(lines: string[], text: string): boolean {
  const pattern = new RegExp(phrase(text).source.replaceAll(' ', '\\s'), 'giu');
  const page = lines.join('\n');
  return [...page.matchAll(pattern)].some(({ index, 0: found }) => {
    const [before, after] = [
      page.slice(Math.max(0, index - 80), index),
      page.substr(index + found.length, 30),
    ];
    const clause = before.split(/[\n.!?;,]/).at(-1) ?? '';
    return !DENIAL.test(clause) && !CLOSE_DENIAL.test(clause) && !LATE_DENIAL.test(after);
  });
}

/** The lines of `these` that `those` lack, counting repeats. */
export function surplus(these: string[], those: string[]): string[] {
  const spare = new Map<string, number>();
  for (const line of those) spare.set(line, (spare.get(line) ?? 0) + 1);
  return these.filter((line) => {
    const left = spare.get(line) ?? 0;
    spare.set(line, left - 1);
    return left <= 0;
  });
}

const SEARCHES = anyOf(
  'search|filters?|find|look ?up|suchen?|filtern|rechercher?|buscar|pesquisar|cerca|zoeken|найти|поиск|検索|搜索',
);
const DOES_MORE = anyOf(
  'and|or|save|add|create|new|order|buy|pay|request|submit|send|delete|remove|replace|und|speichern|et|enregistrer',
  'y|guardar|e|salvar?|en|opslaan|и|сохранить|保存|登録|削除|删除',
);

/** "Find customer" does. "Save search" and "Find and replace" do more. */
export const onlySearches = (name: string): boolean =>
  SEARCHES.test(name) && !DOES_MORE.test(name) && !/[&+]/.test(name);

/** The names of the controls that turn a list's pages. */
export const TURNS = {
  next: /^(?=.)[›»>→ ]*(?:(?:go to )?next|older|(?:load|show) more|weiter|nächste|(?:page )?suivante?|siguiente|successiv[ao]|próxim[ao]|volgende|далее|次(?:へ|のページ)|下一页)?(?: page| seite)?[›»>→ ]*$/i,
  previous:
    /^(?=.)[‹«<← ]*(?:(?:go to )?prev(?:ious)?|newer|zurück|vorherige|(?:page )?précédente?|anterior|precedente|vorige|назад|前(?:へ|のページ)|上一页)?(?: page| seite)?[‹«<← ]*$/i,
};
