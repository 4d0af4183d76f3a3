import { expect, test } from 'vitest';
import { redactorWith } from '../../src/redact/patterns.ts';

test('applies own patterns beside the built-in rules, to values and names', () => {
  const redact = redactorWith(['ACME-[0-9]{8}', '(?i)project \\w+']);
  expect(redact({ 'ACME-12345678': ['🙂 PROJECT Falcon 🙂', 'PASSWORD=abc'] })).toEqual({
    '[REDACTED]': ['🙂 [REDACTED] 🙂', 'PASSWORD=[REDACTED]'],
  });
  const clean = { text: 'ACME-1' };
  expect(redact(clean)).toBe(clean);
});

test('reads a pattern between slashes, or with a backspace for a word boundary, as it was meant', () => {
  const redact = redactorWith(JSON.parse(String.raw`["/falcon/i", "/AC-\\d+/", "\bowl\b", "/srv/"]`));
  expect(redact('Falcon AC-12 owl bowl srv')).toBe('[REDACTED] [REDACTED] [REDACTED] bowl srv');
});

test('keeps the lines of a match that spans several', () => {
  expect(redactorWith(['(?s)<x>.*</x>'])('a <x>1\r\n2</x> b')).toBe('a [REDACTED]\r\n[REDACTED] b');
});

test('does not nest markers when a pattern matches the marker', () => {
  expect(redactorWith(['[A-Z]{4}'])('ABCD and [REDACTED]')).toBe('[REDACTED] and [REDACTED]');
});

test.each([
  ['(', 'is not valid'],
  ['a(?=b)', 'is not valid'],
  ['\\d*', 'matches the empty string'],
])('refuses the pattern %s, and names it', (pattern, cause) => {
  expect(() => redactorWith([pattern])).toThrow(
    expect.objectContaining({
      code: 'CONFIG_INVALID',
      message: expect.stringContaining(`${JSON.stringify(pattern)} ${cause}`),
    }),
  );
});

test.each(['NFC', 'NFD'])('a pattern saved as %s finds an accented letter in either spelling', (form) => {
  const redact = redactorWith(['Mü+ller-[0-9é]'.normalize(form)]);
  for (const text of ['Müller-1', 'Müüller-2'.normalize('NFD')]) expect(redact(text)).toBe('[REDACTED]');
});
