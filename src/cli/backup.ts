import type { Restored } from '../ledger/backup/restore.ts';
import { DECLINED, type Handler } from './command.ts';
import { confirm, count, done, isInteractive, localTime, oneLine, paint, table } from './terminal.ts';

export const backup: Handler<{ output?: string; withKey?: boolean }> = async ({
  args: [file],
  options,
  shadow,
}) => {
  const data = await shadow.backup({ output: file ?? options.output, withKey: options.withKey });
  const lines = [
    done(`Wrote ${oneLine(data.path, 400)} (${count(data.events, 'event')}, verified)`),
    data.withKey
      ? paint('yellow', '! It holds your private key: whoever has the file can sign as you.')
      : 'It holds all recorded text, but not your private key. Add --with-key for that.',
  ];
  return { data, text: () => lines.join('\n') };
};

interface RestoreOptions {
  publicKey?: string;
  dryRun?: boolean;
  yes?: boolean;
}

export const restore: Handler<RestoreOptions> = async ({ args: [path = ''], options, shadow }) => {
  const { publicKey, dryRun, yes } = options;
  if (!yes && !dryRun && isInteractive()) {
    process.stderr.write(`${describe(await shadow.restore({ path, publicKey, dryRun: true }))}\n`);
    if (!(await confirm('Restore it?', false))) return DECLINED;
  }
  const data = await shadow.restore({ path, publicKey, dryRun });
  return { data, text: () => describe(data) };
};

const KEYS: Record<Restored['key'], string> = {
  same: 'unchanged',
  'from backup': 'the one in the backup',
  new: 'a new one, since the backup holds none: give readers the output of `shadow keys show --pem`',
};

function describe({
  dryRun,
  from,
  origin,
  erased,
  revokedTokens,
  key,
  replacedEvents,
  kept,
}: Restored): string {
  const what = `${count(from.size, 'event')} from the backup of ${localTime(String(from.at))}`;
  const replaced = replacedEvents === null ? 'a ledger that does not open' : count(replacedEvents, 'event');
  const fate = kept
    ? `kept${dryRun ? '' : ` as ${oneLine(kept, 400)}`} until the next erasure`
    : 'not kept, since erased text is in them';
  const facts = table([
    ['  Signed by', from.signer],
    ...(dryRun ? [] : [['  New log', origin]]),
    ['  Signing key', KEYS[key]],
    ['  Left out', `${count(erased, 'payload')} that this machine has erased since`],
    ...(revokedTokens > 0
      ? [['  Revoked', `${count(revokedTokens, 'token')}, not known to be still valid`]]
      : []),
    ...(replacedEvents === 0 ? [] : [['  In place of', `${replaced}, ${fate}`]]),
  ]);
  return `${dryRun ? `This would restore ${what}` : done(`Restored ${what}`)}\n${facts}`;
}
