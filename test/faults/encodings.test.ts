// Files as Windows PowerShell and older editors save them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newLedger } from '../otel/support/requests.ts';
import { scratch } from '../support/needs.ts';

const message = expect.stringContaining('is not saved as UTF-8');

test('a redaction pattern in Latin-1 stops recording, since it would match nothing', async () => {
  const shadow = await newLedger();
  writeFileSync(join(shadow.home, 'config.json'), '{"redact": ["Müller"]}', 'latin1');
  const remembering = shadow.remember({ content: 'ask Müller', projectDir: scratch() });
  await expect(remembering).rejects.toMatchObject({ code: 'CONFIG_INVALID', message });
});

test('a key, a checkpoint or a bundle in UTF-16 is refused for that, not as a forgery', async () => {
  const [shadow, path] = [await newLedger(), join(scratch(), 'saved')];
  const save = (text) => writeFileSync(path, `\ufeff${text}`, 'utf16le');
  save((await shadow.checkpoint()).checkpoint);
  await expect(shadow.verify({ since: path })).rejects.toMatchObject({ message });
  save((await shadow.showKey()).pem);
  await expect(shadow.verify({ publicKey: path })).rejects.toMatchObject({ message });
  save('{"payloads": ["\\""]}');
  expect(JSON.stringify(await shadow.verifyFile({ path }))).toContain('not UTF-8');
});
