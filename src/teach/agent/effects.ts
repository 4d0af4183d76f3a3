// Picks, from all that followed a step, what must follow it in every run.
import { affirms, countIn, hasLetters, tidy } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import type { Effect } from './agent.ts';
import { isPick } from './choices.ts';
import { anyNumbers, growthOf, isDistinctive, type Parameters } from './parameters.ts';
import { REDACTED } from './scrub.ts';
import { isSlot, parametersIn } from './template.ts';

const MAX_SIGNS = 6;
const MAX_SIGN = 100;
const SUCCESS =
  'saved created added updated deleted removed sent submitted confirmed booked received thanks thank success successful successfully complete'.split(
    ' ',
  );

/** A page may shorten or format a longer text. */
const isQuotable = (value: string): boolean =>
  isDistinctive(value) && value.length <= MAX_SIGN && !value.includes('\n');

/** "Order saved" does, and so does "Thank you, Ann". A fragment of history such as "Ann added the" does not. */
export function announcesSuccess(line: string): boolean {
  const words = line.toLowerCase().match(/\p{L}+/gu) ?? [];
  return [words[0], words.at(-1)].some((word = '') => SUCCESS.includes(word) && affirms([line], word));
}

export class Effects {
  /** The step's own data that came, and that went. */
  readonly #data = new Map<Demonstrated, { came?: string; went?: string; isFresh: boolean }>();

  constructor(
    private readonly steps: Demonstrated[],
    private readonly parameters: Parameters,
    /** Lines that a run may never meet, such as a banner's. */
    private readonly noise: string[],
  ) {
    const earlier: string[] = [];
    let fresh: string[] = [];
    for (const step of steps) {
      const loads = step.effect?.loads;
      if (step.action === 'type' && isQuotable(step.value ?? '')) fresh.push(tidy(step.value as string));
      if (!/click|press/.test(step.action)) continue;
      const own = [step.target?.row, step.target?.name].filter(
        (text): text is string =>
          text !== undefined && isQuotable(text) && isSlot(parameters.textAt(step, text)),
      );
      // Words survive better than numbers, which a page formats. On another page, an older value recurs by chance.
      const values = [
        ...fresh.toSorted((one, other) => Number(hasLetters(other)) - Number(hasLetters(one))),
        ...own,
        ...(loads ? [] : earlier),
      ];
      const came = values.find((value) => growthOf(step, value) > 0);
      // A chosen item leaves with its list.
      const went = came || isPick(step) ? undefined : values.find((value) => growthOf(step, value) < 0);
      this.#data.set(step, { came, went, isFresh: came !== undefined && fresh.includes(came) });
      if (!came && !loads) continue;
      earlier.unshift(...fresh);
      fresh = [];
    }
  }

  echoes(step: Demonstrated): boolean {
    return this.#data.get(step)?.isFresh === true;
  }

  of(step: Demonstrated, writes: boolean, commits: boolean): Effect | undefined {
    const { url, loads, shows, hides, complains, opens_tab, downloads } = step.effect ?? {};
    if (/^(navigate|hover|collect)$/.test(step.action)) return undefined;
    // A field's effect is its own state, which every run reads back.
    const { came, went } = this.#data.get(step) ?? {};
    // The words went into a field, and finding that field is the next step's check.
    if (went && !loads && !writes && this.steps[this.steps.indexOf(step) + 1]?.target?.holding === went)
      return undefined;
    // What a list offers differs from run to run, and finding the item is the next step's check.
    const [before, after] = [-1, 1].map((way) => this.#beside(step, way));
    const isPlain = !commits && !writes && !loads && !opens_tab && !downloads;
    if (isPlain && !isPick(step) && after?.action === 'click' && isPick(after)) return undefined;
    const closes = step.target?.role === 'option' || (hides && !shows);
    const isListed = before?.action === 'type' || (before?.target?.role === 'combobox' && hides);
    if (isPlain && step.action === 'click' && isPick(step) && isListed && closes) return { chooses: true };
    // A search may begin on a page that lists its answer already, and finding that row is the next step's check.
    if (!commits && !opens_tab && this.#isSoughtNext(step, came ?? went))
      return loads || writes ? { navigates: loads, writes: writes || undefined } : undefined;
    const isJudged = this.#data.has(step) && !came && !opens_tab && !downloads && !(went && !loads);
    // Any page, an error page too, lacks the lines of the one before.
    const [coming, going] = isJudged ? this.#signs(step, loads && shows ? [] : hides) : [];
    const bound = (value?: string): string[] | undefined =>
      value ? [this.parameters.textAt(step, value)] : undefined;
    const texts = {
      shows: bound(came),
      hides: bound(loads && shows ? undefined : went),
      shows_any: coming,
      hides_any: commits && this.echoes(step) ? this.#form(step) : going,
    };
    const isTyping = step.action === 'type';
    const navigates = loads || (url !== undefined && !isTyping && !Object.values(texts).some(Boolean));
    const effect = {
      navigates: navigates || undefined,
      ...texts,
      lasts: this.#lasts(step, came ?? (texts.hides && went)) || undefined,
      no_errors: (commits && !complains) || undefined,
      writes: (writes && !isTyping) || undefined,
      opens_tab,
      downloads,
    };
    return Object.values(effect).some(Boolean) ? effect : undefined;
  }

  /** The step before or after, hovers apart. */
  #beside(step: Demonstrated, way: number): Demonstrated | undefined {
    const acts = this.steps.filter((each) => each === step || each.action !== 'hover');
    return acts[acts.indexOf(step) + way];
  }

  #isSoughtNext(step: Demonstrated, value: string | undefined): boolean {
    const at = this.steps.indexOf(step);
    const next = this.#beside(step, 1);
    const named = [next?.target?.name ?? [], next?.cells?.map(({ row }) => row) ?? []].flat();
    const isTyped = this.steps[at - 1]?.action === 'type' && this.steps[at - 1]?.value === value;
    return isTyped && next?.action !== 'collect' && named.includes(value as string);
  }

  /** The words of the form that the step sent away. A form that comes back may repeat a value to complain of it. */
  #form(step: Demonstrated): string[] | undefined {
    const upTo = this.steps.slice(0, this.steps.indexOf(step) + 1);
    const onPage = upTo.slice(upTo.findLastIndex((each) => each !== step && each.effect?.loads) + 1);
    const gone = onPage
      .filter((each) => each === step || each.action === 'type')
      .flatMap(({ target }) => (target?.name && growthOf(step, target.name) < 0 ? target.name : []))
      .map((name) => this.parameters.textAt(step, name));
    return gone.length > 0 ? [...new Set(gone)].slice(-MAX_SIGNS) : undefined;
  }

  /** A line that holds a collected value will differ in the next run, unless only its numbers do. */
  #isSign(line: string): boolean {
    const holds = ({ reading }: Demonstrated): boolean =>
      reading !== undefined && !/\d/.test(reading) && countIn([line], reading) > 0;
    return (
      line.length <= MAX_SIGN &&
      !line.includes(REDACTED) &&
      !this.noise.includes(line) &&
      /[\p{L}\d]/u.test(line) &&
      !this.steps.some(holds)
    );
  }

  /** Of the lines that came, and of these that went. */
  #signs(step: Demonstrated, hides: string[] = []): (string[] | undefined)[] {
    // A count after a name may be absent.
    const shape = (line: string): string =>
      anyNumbers(this.parameters.textAt(step, line)).replace(/(?<=.) \(\{#\}\)$/, '');
    const shapes = (lines: string[] = []): string[] => [
      ...new Set(lines.filter((line) => this.#isSign(line)).map(shape)),
    ];
    const [came, went, before] = [shapes(step.effect?.shows), shapes(hides), shapes(step.effect?.hides)];
    // A clock changes its numbers by itself, so such a line counts only when nothing else changed.
    const isFirm = (sign: string): boolean =>
      hasLetters(sign) && !(came.includes(sign) && before.includes(sign));
    const firm = [came.filter(isFirm), went.filter(isFirm)];
    return (firm.flat().length > 0 ? firm : [came, []]).map((signs) =>
      signs.length > 0 ? signs.slice(0, MAX_SIGNS) : undefined,
    );
  }

  /** Whether steps follow, all in the same document, and none of them changed it. */
  #lasts(step: Demonstrated, value: string | undefined): boolean {
    const later = this.steps.slice(this.steps.indexOf(step) + 1);
    const leaves = (each: Demonstrated): boolean =>
      each.action === 'navigate' ||
      each.tab !== step.tab ||
      Boolean(each.target?.frame ?? each.effect?.loads) ||
      growthOf(each, value ?? '') !== 0;
    return value !== undefined && later.some(({ action }) => action !== 'collect') && !later.some(leaves);
  }

  /** Its numbers may differ in the next run, unless they are all that tells it from what was there before. */
  generalised(outcome: string): string {
    const exact = this.parameters.outcome(outcome);
    const earlier = this.steps
      .flatMap(({ effect }) => effect?.hides ?? [])
      .map((line) => anyNumbers(this.parameters.outcome(line)));
    return earlier.some((line) => line.includes(anyNumbers(exact))) ? exact : anyNumbers(exact);
  }

  /** When nobody said what success looks like: something that came with the last commit or after it, and stayed. */
  outcome(commits: Set<Demonstrated>): string | undefined {
    const stays = (step: Demonstrated, text: string): boolean =>
      this.steps.slice(this.steps.indexOf(step) + 1).reduce((sum, each) => sum + growthOf(each, text), 0) >=
      0;
    const deciding = [...commits].reverse();
    const tail = this.steps.slice(Math.max(0, this.steps.indexOf(deciding[0] as Demonstrated))).reverse();
    for (const step of [...deciding.slice(0, 1), ...tail, ...deciding]) {
      const { shows = [], hides = [] } = step.effect ?? {};
      const bind = (line: string): string => anyNumbers(this.parameters.textAt(step, line));
      const wasThere = new Set(hides.map(bind));
      const lines = shows.filter(
        (line) =>
          this.#isSign(line) && /\p{L}{2}/u.test(line) && !wasThere.has(bind(line)) && stays(step, line),
      );
      const { came } = this.#data.get(step) ?? {};
      const found =
        lines.find(announcesSuccess) ??
        (came && stays(step, came) && this.echoes(step) ? came : undefined) ??
        (step === deciding[0] || commits.size === 0
          ? (lines.find((line) => parametersIn(bind(line)).length > 0) ?? lines[0])
          : undefined);
      if (found) return found === came ? this.parameters.textAt(step, came) : bind(found);
    }
    return undefined;
  }
}
