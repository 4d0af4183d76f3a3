import { existsSync } from 'node:fs';
import type { Change, WhatIf } from '../../credit/what-if.ts';
import { ShadowError } from '../../error.ts';
import { replaceFile } from '../../files.ts';
import type { PolicyReport } from '../../operations/credit/policy.ts';
import type { Handler, Outcome } from '../command.ts';
import { hereOrOnTeam } from '../database.ts';
import { count, localTime, oneLine, paint, table } from '../terminal.ts';

const SHOWN = 50;

export const policy: Handler<{ output?: string; database?: string }> = async (invocation) => {
  const [[action = 'show', path], { output }] = [invocation.args, invocation.options];
  if (!['show', 'check', 'sign'].includes(action) || (action === 'sign' && path === undefined)) {
    throw new ShadowError(
      'USAGE',
      'the action is show, check FILE or sign FILE',
      'see `shadow credit policy --help`',
    );
  }
  if (output !== undefined && existsSync(output)) {
    throw new ShadowError('CONFLICT', `${output} exists, and may hold your edits`, 'choose another name');
  }
  const data = await hereOrOnTeam(invocation, (shadow) =>
    action === 'sign' ? shadow.creditSignPolicy({ path }) : shadow.creditPolicy({ path }),
  );
  if (output !== undefined) replaceFile(output, data.text);
  const next =
    output &&
    `Next: edit ${oneLine(output, 400)}, then run: shadow credit policy sign ${oneLine(output, 400)}`;
  const exitCode = Number(action === 'check' && data.missingCodes.length > 0);
  return { data, exitCode, text: () => [describe(data, action === 'show'), next].filter(Boolean).join('\n') };
};

function describe({ rules, hash, inForce, signedAt, missingCodes }: PolicyReport, inFull: boolean): string {
  const facts = [
    ['Policy', oneLine(rules.name)],
    ['Hash', hash],
    [
      'Status',
      `${inForce ? 'in force' : 'not in force'}, ${signedAt ? `signed ${localTime(signedAt)}` : 'not signed'}`,
    ],
  ];
  const thresholds = Object.entries(rules.thresholds).map(([name, value]) => [name, String(value)]);
  const codes = Object.entries(rules.reason_codes).map(([code, { label }]) => [code, oneLine(label)]);
  const gap = `! It lacks ${missingCodes.join(', ')}: a loan that needs such a code will get no decision.`;
  return [
    ...(inFull ? [facts, thresholds, codes] : [facts]).map((rows) => table(rows)),
    ...(missingCodes.length > 0 ? [paint('yellow', gap)] : []),
  ].join('\n\n');
}

export function whatIf(data: WhatIf): Outcome {
  const { changes, examined, erased } = data;
  const spell = ({ verdict, codes }: Change['after']): string => [verdict, ...codes].join(' ');
  const rows = changes
    .slice(0, SHOWN)
    .map(({ id, loanId, before, after }) => [id, oneLine(loanId ?? '', 30), spell(before), spell(after)]);
  const lines = [
    rows.length > 0 && `${table(rows, ['DECISION', 'LOAN', 'WAS', 'WOULD BE'])}\n`,
    `${count(changes.length)} of ${count(examined, 'decision')} would change. Nothing was recorded.`,
    changes.length > SHOWN && 'Add --json to list them all.',
    erased > 0 && `${count(erased, 'erased decision')} could not be examined.`,
  ];
  return { data, text: () => lines.filter(Boolean).join('\n') };
}
