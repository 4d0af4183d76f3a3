// Decides in the page which fields are secret, and hides secrets before a screenshot.
import { scrubber } from '../agent/scrub.ts';
import { contentOf, isEditable, labelOf, nameOf, placeholderOf } from './names.ts';
import { type SecretKind, secretKind } from './secret-fields.ts';
import { childrenOf, elementsIn } from './tree.ts';

/** Once a password, always one: a "show" button turns the field into plain text. */
const passwords = new WeakSet<Element>();

export function notePasswords(): void {
  for (const element of elementsIn()) if (element.matches('input[type=password]')) passwords.add(element);
}

export function secrecyOf(field: Element): SecretKind | undefined {
  const inputs = (): Element[] => Array.from((field.closest('form') ?? document).querySelectorAll('input'));
  return kindOf(field, () => inputs().some((input) => kindOf(input, () => false) === 'code'));
}

function kindOf(field: Element, isBesideCode: () => boolean): SecretKind | undefined {
  const isDotted = getComputedStyle(field).getPropertyValue('-webkit-text-security') !== 'none';
  const type = passwords.has(field) || isDotted ? 'password' : ((field as HTMLInputElement).type ?? '');
  const called = [nameOf(field) || labelOf(field), placeholderOf(field), field.getAttribute('name') ?? ''];
  return secretKind(type, field.getAttribute('autocomplete') ?? '', called, isBesideCode);
}

export const isSecret = (element: Element): boolean =>
  isEditable(element) && secrecyOf(element) !== undefined;

/** Spoils the page, so it is only for a run that has ended. */
export function mask(secrets: string[]): void {
  const scrub = scrubber(secrets);
  const holdsOne = (text: string): boolean =>
    secrets.some((secret) => text.includes(secret)) || scrub(text) !== text;
  for (const element of elementsIn()) {
    const isField = isEditable(element);
    const texts = childrenOf(element).map((child) => (child instanceof Text ? child.data : ''));
    if (isField ? isSecret(element) || holdsOne(contentOf(element)) : holdsOne(texts.join(''))) {
      (element as HTMLElement).style.setProperty('filter', 'contrast(0)', 'important');
      (element as HTMLElement).style.setProperty('background', 'gray', 'important');
      if (element.matches('input,textarea')) (element as HTMLInputElement).value = '';
      else element.replaceChildren('[REDACTED]');
    }
  }
}
