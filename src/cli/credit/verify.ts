import type { Audit } from '../../credit/audit.ts';
import type { Handler } from '../command.ts';
import { count, oneLine, paint, table } from '../terminal.ts';
import { verdictOutcome, verificationFailed } from '../verdicts.ts';

export const verify: Handler<{ publicKey?: string; head?: string; revocations?: string[] }> = async ({
  args: [path],
  options,
  shadow,
}) => {
  const { publicKey, head, revocations } = options;
  const data = await shadow.creditVerify({ path, publicKey, head, revocations });
  const absent = path === undefined ? 'Erased' : 'Erased or left out';
  return verdictOutcome(data, () => describe(data, head !== undefined, absent));
};

function describe(audit: Audit, isPinned: boolean, absent: string): string {
  const { ok, reason, brokenAt, decisions, rerun, erased, missingPolicies, head } = audit;
  if (!ok) return verificationFailed({ Decision: brokenAt, Cause: oneLine(reason ?? '', 400) });
  if (!head) return 'No decisions are recorded.';
  const ranges = erased.map(([from, to]) => (from === to ? from : `${from} to ${to}`));
  const facts = [
    ['  Chain', `${count(decisions, 'decision')}, unbroken`],
    ['  Re-run', `${count(rerun)} signed, and decided again with the same result`],
    ...(ranges.length > 0
      ? [[`  ${absent}`, `only the link remains of decision ${oneLine(ranges.join(', '), 200)}`]]
      : []),
    ...missingPolicies.map((hash) => [
      '  Policy',
      `${hash.slice(0, 12)} is erased, so its decisions were not re-run`,
    ]),
    ...(audit.unsigned ?? []).map((name) => ['  Unchecked', `${name} is not signed: do not rely on it`]),
    ['  Head', head],
  ];
  const end = isPinned
    ? 'It reaches the pinned head.'
    : 'Next: keep the head elsewhere, and pass it later with --head to show that no decision was cut off';
  return `${paint('green', '✓ Decisions verified')}\n${table(facts)}\n${end}`;
}
