// JSON that a person wrote, so it may have comments and trailing commas.
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { ShadowError } from './error.ts';

/** A fault is named by its line and never quoted, since the text may hold a secret. */
export function parseTypedJson(text: string, path: string): unknown {
  const unreadable = (fault: string): ShadowError =>
    new ShadowError('INPUT_UNREADABLE', `${path} is not JSON: ${fault}`, 'correct it, and save it as UTF-8');
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? unreadable('it is nested too deeply') : error;
  }
  const [first] = errors;
  if (!first) {
    refuseRepeats(text, path);
    return value;
  }
  throw unreadable(
    `${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}`,
  );
}

/** The last of two would win, so a second `aml_flags` could clear the first. */
export function refuseRepeats(text: string, path: string): void {
  const open: Set<string>[] = [];
  try {
    visit(text, {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(name, _offset, _length, line) {
        if (open.at(-1)?.has(name)) {
          const cause = `line ${line + 1} of ${path} repeats a field${named(name)}`;
          throw new ShadowError('INPUT_INVALID', cause, 'keep one of the two');
        }
        open.at(-1)?.add(name);
      },
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ShadowError('INPUT_INVALID', `${path} is nested too deeply`, 'flatten it');
  }
}

/** The end of a message. What does not look like a field's name may be a secret, and is left out. */
export function named(...names: string[]): string {
  const plain = names.filter((name) => /^[a-z_ -]{1,40}\d{0,2}$/i.test(name));
  return plain.length > 0 ? `: ${plain.join(', ')}` : '';
}
