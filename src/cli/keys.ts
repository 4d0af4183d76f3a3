import { DECLINED, type Handler } from './command.ts';
import { bounded, confirm, done, localTime, oneLine, table } from './terminal.ts';

export const show: Handler<{ pem?: boolean; first?: boolean }> = async ({ options, shadow }) => {
  const data = await shadow.showKey({ first: options.first });
  const { delegation } = data;
  const facts = table([
    ['Algorithm', 'Ed25519'],
    ['Fingerprint', data.fingerprint],
    ...(data.source === 'SHADOW_HOME' ? [] : [['From', data.source]]),
    ...(delegation
      ? [
          [
            'Delegated',
            `for ${oneLine(delegation.scope.join(', '))}, until ${localTime(delegation.expiresAt)}`,
          ],
        ]
      : []),
    ...data.earlier
      .map(({ fingerprint, until, revoked }) => [
        'Earlier',
        `${fingerprint}, which signed the next on ${localTime(until)}${revoked ? ' and is revoked' : ''}`,
      ])
      .reverse(),
  ]);
  const lines = [...bounded(facts.split('\n')), 'Add --pem for the key itself.'];
  return { data, text: () => (options.pem ? data.pem.trimEnd() : lines.join('\n')) };
};

export const rotate: Handler<{ output?: string; yes?: boolean; team?: boolean }> = async ({
  options: { output, yes, team },
  shadow,
}) => {
  if (team) {
    const data = await shadow.rotateTeamKey({ output: output as string });
    const next = `Next: back up ${oneLine(data.path, 400)}, start each replica with it, and destroy the old key.`;
    return { data, text: () => `${done(`The team's next key is ${data.fingerprint}`)}\n${next}` };
  }
  if (!yes && (await confirm('Replace the signing key?')) === false) return DECLINED;
  const data = await shadow.rotateKey({ output });
  const lines = [
    done(`The signing key is now ${data.fingerprint}`),
    `The old key signed it at ledger size ${data.size}, so readers who trust the old key need nothing new.`,
    data.path
      ? `Next: put ${oneLine(data.path, 400)} where the old key was, and destroy the old key. Nothing is recorded until then.`
      : 'The old key is destroyed. If it may have been stolen, run `shadow keys revoke` on it too.',
  ];
  return { data, text: () => lines.join('\n') };
};

interface DelegateOptions {
  scope?: string;
  expires?: string;
  output?: string;
}

export const delegate: Handler<DelegateOptions> = async ({ args: [name], options, shadow }) => {
  const scope = options.scope
    ?.split(',')
    .map((part) => part.trim().replace(/^[^:]*/, (kind) => kind.toLowerCase()));
  const data = await shadow.delegateKey({ name, scope, expires: options.expires, output: options.output });
  const about = [
    done(`The key ${data.fingerprint} may sign ${data.scope.join(', ')} until ${localTime(data.expiresAt)}`),
    data.path
      ? `Next: move ${oneLine(data.path, 400)} to where it is used, and name it in SHADOW_SIGNING_KEY_FILE. Keep it out of Git.`
      : 'Next: put all of it in SHADOW_SIGNING_KEY where it is used. It is not shown again.',
  ].join('\n');
  // Only the key goes to stdout, so that it can be piped into a store of secrets.
  const text = (): string => {
    if (data.privateKey) process.stderr.write(`${about}\n`);
    return data.privateKey?.trimEnd() ?? about;
  };
  return { data, text };
};

interface RevokeOptions {
  since?: string;
  output?: string;
  yes?: boolean;
}

export const revoke: Handler<RevokeOptions> = async ({
  args: [key],
  options: { since, output, yes },
  shadow,
}) => {
  if (!yes) {
    const { revoked, rotates } = await shadow.revokeKey({ key, since, output, dryRun: true });
    const question = `Revoke ${revoked}${rotates ? ', the current key' : ''}? What it signed will fail unless anchored.`;
    if ((await confirm(question, false)) === false) return DECLINED;
  }
  const data = await shadow.revokeKey({ key, since, output });
  const lines = [
    done(`${data.revoked} is revoked as of ${localTime(data.since)}`),
    ...(data.rotates ? [`The signing key is now ${data.signer}`] : []),
    `Next: give ${oneLine(data.path, 400)} to every reader, for \`shadow verify --revocation\` or \`shadow keys trust\`.`,
  ];
  return { data, text: () => lines.join('\n') };
};

export const trust: Handler<{ name?: string; witness?: string; remove?: string }> = async ({
  args: [path],
  options: { name, witness, remove },
  shadow,
}) => {
  const data = await shadow.trust({ path, name, witness, remove });
  const rows = [
    ...data.keys.map(({ fingerprint, name }) => ['Trusted', fingerprint, oneLine(name ?? '', 40)]),
    ...data.revoked.map(({ fingerprint, since }) => ['Revoked', fingerprint, `as of ${localTime(since)}`]),
    ...data.witnesses.map((key) => ['Witness', oneLine(key, 200)]),
  ];
  return { data, text: () => (rows.length > 0 ? table(rows) : 'Only your own key is trusted.') };
};
