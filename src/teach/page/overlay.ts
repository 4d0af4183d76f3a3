// The recorder's bar. Its shadow root is closed, so the page cannot read it, and `tree.ts` never enters it.
import { type Pointing, send } from './messages.ts';
import { OVERLAY_TAG } from './tree.ts';

const STYLE = `
  :host { all: initial !important }
  form { position: fixed; inset: auto 12px 12px auto; z-index: 2147483647; display: flex; gap: 6px; margin: 0;
    align-items: center; padding: 6px 8px 6px 12px; border-radius: 10px; background: #1b1d24; color: #fff;
    font: 13px system-ui, sans-serif; box-shadow: 0 2px 12px #0006 }
  form.left { inset: auto auto 12px 12px }
  span::before { content: '●'; color: #ff6b6b; margin-right: 6px }
  button, input { font: inherit; color: inherit; border: 0; border-radius: 6px; padding: 5px 9px; background: #363a47 }
  button:hover { background: #4a5063; cursor: pointer }
  input { width: 260px; background: #fff; color: #000 }`;

const KEPT_FROM_PAGE = 'keydown keyup keypress input pointerdown pointerup mousedown mouseup click focusin';

const make = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties = {},
): HTMLElementTagNameMap[Tag] => Object.assign(document.createElement(tag), properties);

export class Overlay {
  readonly host = document.createElement(OVERLAY_TAG);
  readonly #bar = make('form', { ariaLabel: 'Shadow recorder' });
  /** By the letter that, with Alt and Shift, does the same. */
  readonly commands: Record<string, [string, () => void]> = {
    W: ['Why', () => this.#ask('Why that last step?', '.+', (text) => send({ is: 'why', text }))],
    S: ['Success', () => point({ at: 'outcome' })],
    C: [
      'Collect',
      () =>
        this.#ask('Name the value, as in order_id', '[A-Za-z_]\\w{0,63}', (as) => point({ at: 'value', as })),
    ],
    M: ['Move', () => this.#bar.classList.toggle('left')],
    D: ['Done', () => send({ is: 'done' })],
  };

  constructor() {
    const root = this.host.attachShadow({ mode: 'closed' });
    // Unlike a style element, this is allowed under any content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#bar);
    for (const type of KEPT_FROM_PAGE.split(' '))
      this.host.addEventListener(type, (event) => event.stopPropagation());
    this.show({ at: 'nothing' });
  }

  /** A modal dialog makes all else inert, so the bar moves into it. */
  mount(): void {
    const holder = document.querySelector('dialog:modal') ?? document.documentElement;
    if (document.body && this.host.parentNode !== holder) holder.append(this.host);
  }

  show({ at }: Pointing): void {
    const says = {
      nothing: 'Recording',
      outcome: 'Click the words that show success (Esc cancels)',
      value: 'Click the value to collect (Esc cancels)',
    };
    const buttons = Object.entries(at === 'nothing' ? this.commands : {}).map(
      ([key, [textContent, onclick]]) =>
        make('button', {
          type: 'button',
          textContent,
          onclick,
          title: `Alt+Shift+${key}`,
          onmousedown: keepFocus,
        }),
    );
    this.#bar.replaceChildren(make('span', { textContent: says[at], role: 'status' }), ...buttons);
  }

  #ask(question: string, pattern: string, answer: (text: string) => void): void {
    const previous = document.activeElement as HTMLElement | null;
    const field = make('input', {
      ariaLabel: question,
      placeholder: 'Enter saves, Esc cancels',
      pattern,
      required: true,
    });
    field.onkeydown = (event) => {
      if (event.key !== 'Enter' && event.key !== 'Escape') return;
      event.preventDefault();
      if (event.key === 'Enter' && !field.reportValidity()) return;
      this.show({ at: 'nothing' });
      previous?.focus();
      if (event.key === 'Enter') answer(field.value);
    };
    this.#bar.replaceChildren(make('span', { textContent: question }), field);
    field.focus();
  }
}

const keepFocus = (event: Event): void => event.preventDefault();

/** Through the recorder, which tells every frame. */
export const point = (pointing: Pointing): void => send({ is: 'pointing', pointing });
