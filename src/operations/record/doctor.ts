import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { GOAL_HOSTS, setGoal } from '../../board/goal.ts';
import { checkSlots } from '../../board/slots.ts';
import { ledgerPath } from '../../ledger/keys/files.ts';
import { lastHookAt } from '../../record/recorder.ts';
import { auditHost } from '../../record/setup/audit.ts';
import { check, failed, failure, ok, type Verdict, warning } from '../../record/setup/check.ts';
import type { Check, Machine } from '../../record/setup/contract.ts';
import { checkHome, checkLaunchers } from '../../record/setup/home-checks.ts';
import { checkHost } from '../../record/setup/host-checks.ts';
import { HOSTS } from '../../record/setup/hosts.ts';
import { projectRoot, thisMachine } from '../../record/setup/machine.ts';
import { enrolmentPath } from '../../team/sync/follow-up.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';

export const doctor = operation(
  'Check that recording works, and say what to do where it does not.',
  z.strictObject({}),
  async (_, context) => {
    const machine = thisMachine(context.home);
    const checks = [
      // Like any command this takes in the spool, so only what is stuck there is reported.
      ...(await checkHome(machine, () => context.ledger())),
      ...(await checkHosts(machine, context).catch((error) => [failure('hosts', error)])),
      ...(await checkBoard()),
      ...(existsSync(enrolmentPath(context.home)) ? [await check('sync', () => checkSync(context))] : []),
    ];
    return { ok: checks.every(({ status }) => status !== 'failed'), checks };
  },
);

async function checkHosts(machine: Machine, context: Context): Promise<Check[]> {
  const nearby = projectRoot('.');
  const attached = HOSTS.map((host) => ({ host, audit: auditHost(machine, host, nearby) })).filter(
    ({ audit }) => audit.attached.length > 0,
  );
  if (attached.length === 0) return [{ name: 'hosts', ...warning('none is attached', 'shadow attach') }];
  const checks = [await check('launcher', () => checkLaunchers(machine))];
  for (const { host, audit } of attached) {
    const lastHook = async (): Promise<string | undefined> =>
      existsSync(ledgerPath(context.home)) ? lastHookAt(await context.open(), host.name) : undefined;
    checks.push(...(await checkHost(machine, host, audit, lastHook)));
  }
  return checks;
}

/** It asks nothing of the server. Being offline is only a warning, since the next turn catches up. */
async function checkSync(context: Context): Promise<Verdict> {
  const status = await (await import('../team/enrolment.ts')).syncStatus.run({}, context);
  if (!status.enrolled) return ok('not enrolled');
  const { failure: last, waiting, server, syncedAt } = status;
  if (!last) return ok(`${server}, last at ${syncedAt ?? 'no time yet'}; events waiting: ${waiting}`);
  const report = last.code === 'TEAM_UNREACHABLE' ? warning : failed;
  return report(`at ${last.at}, ${last.cause}; events waiting: ${waiting}`, last.hint);
}

/** The standing goal and the slots are optional, so only one that is set wrongly is reported. */
async function checkBoard(): Promise<Check[]> {
  const goal = await check('goal', () => {
    const edited = GOAL_HOSTS.map((host) => setGoal(host, 'check')).find(
      ({ change }) => change === 'updated',
    );
    return edited ? failed(`the block in ${edited.path} is edited or old`, 'shadow goal --install') : ok('');
  });
  const slots = checkSlots().filter(({ state }) => state === 'fail');
  return [
    ...(goal.status === 'ok' ? [] : [goal]),
    ...slots.map(({ name, detail }) => ({ name, ...failed(detail, 'correct the variable, or unset it') })),
  ];
}
