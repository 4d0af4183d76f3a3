// Removes known secrets from text, wherever a site may have repeated them.
import { phrase } from '../page/phrases.ts';

export const REDACTED = '[REDACTED]';
/** A shorter secret, such as a card's three digits, is removed only where it is a whole word. */
const DISTINCTIVE = 6;

export function scrubber(secrets: Iterable<string>): (text: string) => string {
  const spellings = [...secrets]
    .filter((secret) => secret.trim())
    .flatMap((secret) => [
      secret,
      secret.replace(/\s+/g, ' ').trim(),
      encodeURIComponent(secret.toWellFormed()),
      new URLSearchParams({ _: secret }).toString().slice(2),
    ])
    .sort((one, other) => other.length - one.length);
  return (text) =>
    [...new Set(spellings)].reduce(
      (rest, secret) => rest.replaceAll(secret.length < DISTINCTIVE ? phrase(secret, '') : secret, REDACTED),
      text,
    );
}
