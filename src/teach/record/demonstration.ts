// Gathers what pages and the browser report into steps, each with what followed it.
import { ShadowError } from '../../error.ts';
import { type Dialog, MAX_STEPS } from '../agent/step.ts';
import type { Message, Snapshot } from '../page/messages.ts';
import { surplus } from '../page/phrases.ts';
import type { Demonstrated, Observed } from './recording.ts';

const MAX_LINES = 40;
const MAX_LINE = 300;

/** A tab, or a frame in one. */
export interface Place {
  tab: number;
  frame: string[];
}

export interface Entry {
  step: Demonstrated & { effect: Observed };
  element?: string;
  place: string;
  before?: Snapshot;
}

export class Demonstration {
  pointed: string | undefined;
  readonly #entries: Entry[] = [];
  /** The latest of each place. */
  readonly #snapshots = new Map<string, Snapshot>();

  get current(): Entry | undefined {
    return this.#entries.at(-1);
  }

  hear(message: Message, place: Place): void {
    const { current } = this;
    if (message.is === 'snapshot') this.#snapshots.set(JSON.stringify(place), message.snapshot);
    else if (message.is === 'step') this.#hearStep(message, place);
    else if (message.is === 'outcome') this.pointed = message.text;
    else if (!current) return;
    else if (message.is === 'value' && current.element === message.element)
      Object.assign(current.step, { value: message.value, held: message.held });
    else if (message.is === 'submit' && current.step.action !== 'type') current.step.kind ??= message.kind;
    else if (message.is === 'why') current.step.intent = message.text;
    else if (message.is === 'lost') current.step.lost = message.text;
    else if (message.is === 'double') this.#joinClicks();
  }

  #hearStep({ step, element, before, opensChooser }: Extract<Message, { is: 'step' }>, place: Place): void {
    const { current } = this;
    // The input behind an Attach button is hidden, so the upload belongs to the click that opened the chooser.
    if (
      step.action === 'upload' &&
      opensChooser &&
      current?.step.target &&
      /^(click|press)$/.test(current.step.action)
    ) {
      Object.assign(current.step, { action: 'upload', value: step.value, key: undefined });
      return;
    }
    if (step.target && place.frame.length > 0) step.target.frame = place.frame;
    this.#snapshots.set(JSON.stringify(place), before);
    this.add(step, place, element);
  }

  add(step: Demonstrated, place: Place, element?: string): void {
    if (this.#entries.length >= MAX_STEPS)
      throw new ShadowError(
        'LIMIT_EXCEEDED',
        `a demonstration has at most ${MAX_STEPS} steps`,
        'teach it in parts',
      );
    this.#close();
    const key = JSON.stringify(place);
    this.#entries.push({
      step: { ...step, tab: place.tab || undefined, effect: {} },
      element,
      place: key,
      before: this.#snapshots.get(key),
    });
  }

  addDialog(dialog: Dialog): void {
    const step = this.current?.step;
    if (step) step.dialogs = [...(step.dialogs ?? []), dialog];
  }

  /** Two quick clicks on Next are two steps. On anything that the first click left alone, they are one. */
  #joinClicks(): void {
    const [first, second] = this.#entries.slice(-2);
    if (first?.step.action !== 'click' || second?.step.action !== 'click' || first.element !== second.element)
      return;
    const isButton = /^(button|link)$/.test(first.step.target?.role ?? '');
    if (isButton && Object.values(first.step.effect).some(Boolean)) return;
    this.#entries.pop();
    first.step.action = 'double_click';
    first.before = second.before;
  }

  /** The last step's effect is whatever has changed in its place since it began. */
  #close(): void {
    const { step, before, place = '' } = this.current ?? {};
    const after = this.#snapshots.get(place);

    if (!step || !before || !after || step.action === 'navigate') return;
    const loads = before.document !== after.document;
    const known = this.#entries.flatMap(({ step: { value, cells = [], target } }) =>
      [value, target?.name, ...cells.map(({ row }) => row)].flatMap((text) =>
        text && text.length > 2 ? text : [],
      ),
    );
    Object.assign(step.effect, {
      url: loads || before.url !== after.url ? withoutQueryValues(after.url) : undefined,
      loads: loads || undefined,
      complains: surplus(after.complaints, before.complaints).length > 0 || undefined,
      shows: telling(surplus(after.lines, before.lines), known),
      hides: telling(surplus(before.lines, after.lines), known),
    });
    // Two clicks may yet prove to be one double click, and nothing earlier is looked at again.
    const earlier = this.#entries.at(-2);
    if (earlier) earlier.before = undefined;
  }

  steps(): Demonstrated[] {
    this.#close();
    return this.#entries.map(({ step }) => step);
  }
}

/** Lines that repeat something typed or pointed at are kept before any others. */
function telling(lines: string[], known: string[]): string[] | undefined {
  const short = lines.filter((line) => line.length <= MAX_LINE);
  const repeats = new Set(short.filter((line) => known.some((text) => line.includes(text))));
  const kept = [
    ...short.filter((line) => repeats.has(line)).slice(0, MAX_LINES),
    ...short.filter((line) => !repeats.has(line)).slice(0, MAX_LINES),
  ];
  return kept.length > 0 ? kept : undefined;
}

/** A form that is sent by GET puts all of its fields there. */
export function withoutQueryValues(url: string): string {
  return url.replace(/([?&#][^=&#?]*=)[^&#]*/g, '$1');
}
