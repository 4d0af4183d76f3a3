/** Tells a secret from what often stands in its place. */
import type { Secrecy } from './names.ts';
import { looksGenerated, looksRandom, SAMPLE_LENGTH } from './randomness.ts';

const REFERENCE =
  /^\\?\$(?:[{(]|(?:[A-Z_][A-Z\d_]*|[A-Za-z_:]+|\d)(?![\w$@!#%]))|\$\{.*\}|^(?:\{\{|<%|#\{|%\(|`)|^(?:\{[\w.[\]'"()!:]*\}|<[A-Za-z][\w .|-]*>|%\w+%|%[a-z](?::%[a-z])?)$/;
const NOTHING =
  /^(?:[ -/:-@[-`{-~]{0,3}|[\s*.:•…_-]*|null|nil|none|undefined|true|false|string|function|your[_-][a-z_-]*(?:key|token|secret|password|here))$/i;
const PATTERN = /\(\?:|\[\^|\[(?:a-z|A-Z|0-9)/;
/** A path, URL, version or colour: `PWD` is the working directory, and themes colour a `token`. */
const OTHER_DATA = /^(?:[~.]*\/[^+=]*$|[A-Z]:\\|https?:\/\/|\d+\.[\d.]+$|#[\dA-Fa-f]{6}$)/;
/** No password looks like a package's version, or a file in the home or working folder. */
const VERSION_OR_FILE = /^(?:(?:[~^]|[a-z][a-z.-]*:)?\d\d?\.\d\d?(?:\.\d\d?)?|(?:~|\.\.?)\/[\w./-]+)$/;

/** Whether a value is empty, masked, or refers to a secret kept elsewhere: `${TOKEN}`, `<password>`. */
export function isPlaceholder(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  return NOTHING.test(sample) || (REFERENCE.test(sample) && !looksRandom(sample));
}

/** Whether a value that is known to be data, not code, is a secret under a name of this secrecy. */
export function isSecretData(secrecy: Secrecy, value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (secrecy === 'faint') return /^[\w-]{24,}$/.test(sample) && looksRandom(sample);
  if (isPlaceholder(sample) || (secrecy !== 'secret' && PATTERN.test(sample))) return false;
  if (VERSION_OR_FILE.test(sample) && !looksRandom(sample)) return false;
  if (secrecy === 'possible')
    return (
      looksGenerated(sample, 16) ||
      looksRandom(sample) ||
      looksGenerated(/^\w+:([^/].*)/.exec(sample)?.[1] ?? '', 6)
    );
  if (secrecy === 'authorization') return !isPlaceholder(sample.replace(/^(?:bearer|basic|token) /i, ''));
  return secrecy !== 'likely' || !OTHER_DATA.test(sample) || looksRandom(sample);
}
