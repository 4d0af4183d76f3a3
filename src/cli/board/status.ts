import { describeFinding } from '../../board/plan/plan.ts';
import type { InFlightReport, MilestoneStatus, PlanStatus } from '../../board/report.ts';
import type { RowView } from '../../board/view.ts';
import type { Handler } from '../command.ts';
import { count, oneLine, paint } from '../terminal.ts';
import { type Where, whereOf } from './options.ts';

/** How much is shown without --all. */
const MOST = { plans: 20, rows: 20, completed: 10, findings: 8, claims: 16, inFlight: 50 };
type Most = typeof MOST;

interface Options extends Where {
  by?: string;
  inFlight?: boolean;
  shadowed?: boolean;
  all?: boolean;
  offline?: boolean;
  root?: string;
}

export const status: Handler<Options> = async ({ options, shadow }) => {
  const { by, root, offline, all } = options;
  const scope = { ...whereOf(options), root, offline };
  const most = all ? (Object.fromEntries(Object.keys(MOST).map((name) => [name, Infinity])) as Most) : MOST;
  if (options.shadowed) {
    const data = await shadow.shadowed(scope);
    const lines = bounded(data.plans, most.inFlight, 'plan', ({ plan, shown }) =>
      oneLine(`${plan}: ${shown ? `a copy of ${shown}, which is shown` : 'it has no rows'}`, 600),
    );
    return { data, text: () => lines.join('\n') || 'No plan is left out.' };
  }
  if (options.inFlight) {
    const data = await shadow.inFlight(scope);
    return { data, text: () => describeInFlight(data, most), exitCode: Number(data.problems.length > 0) };
  }
  const data = await shadow.status({ ...scope, by });
  const text = (): string =>
    bounded(data.v4_plans, most.plans, 'plan', (plan) => [...describePlan(plan, most), ''])
      .join('\n')
      .trimEnd() || 'There is no plan yet. Run `shadow init --here` at the root of a Git repository.';
  return { data, text, exitCode: Number(data.v4_plans.some(({ broken }) => broken)) };
};

function bounded<Item>(
  items: Item[],
  most: number,
  noun: string,
  describe: (item: Item) => string | string[],
): string[] {
  const more =
    items.length > most
      ? [paint('dim', `  … and ${count(items.length - most, `more ${noun}`)}; --all shows them`)]
      : [];
  return [...items.slice(0, most).flatMap(describe), ...more];
}

function describePlan(plan: PlanStatus, most: Most): string[] {
  const { completed, milestones, live_claims: claims } = plan;
  const open = milestones.flatMap(({ checkpoints }) => checkpoints);
  const unproven = completed.filter(({ evidence }) => evidence === 'unproven');
  const resume = open.find(({ id }) => id === plan.resume);
  const tally = `${count(completed.length)} of ${count(open.length + completed.length, 'row')} completed${unproven.length > 0 ? `, ${count(unproven.length)} unproven` : ''}`;
  // COMPLETED-NO-PROOF is already shown, as an unproven row.
  const findings = plan.findings.filter(
    ({ severity, check }) =>
      (severity === 'blocking' && check !== 'COMPLETED-NO-PROOF') ||
      /^ROW-OUTSIDE|-(ILLEGAL|UNREAD)$/.test(check),
  );
  const notable = [
    ...new Set([...completed.filter(({ behind }) => behind), ...unproven, ...completed.toReversed()]),
  ];
  return [
    `${paint('bold', plan.project)}  priority ${plan.priority}  ${oneLine(plan.plan, 300)}`,
    ...(plan.broken ? [paint('red', `  Broken: ${oneLine(plan.broken, 600)}`)] : []),
    ...(plan.broken && milestones.length === 0
      ? []
      : [`  Mode: ${oneLine(plan.mode ?? 'not set', 20)}; ${tally}`]),
    ...(!plan.broken && open.length + completed.length === 0 ? ['  It has no rows under ## Tasks'] : []),
    ...describeOpen(milestones, open, plan.resume, most),
    ...(completed.length > 0 ? ['  Completed'] : []),
    ...bounded(notable, most.completed, 'completed row', describeCompleted),
    ...bounded(findings, most.findings, 'finding', (finding) =>
      paint('yellow', `  ! ${oneLine(describeFinding(finding), 200)}`),
    ),
    ...(resume
      ? [`  Resume: ${resume.id} ${oneLine(resume.text)}`, `  Proof: ${oneLine(resume.proof, 200)}`]
      : []),
    ...bounded(
      claims,
      most.claims,
      'claim',
      ({ row, owner, text, return_by, stale }) =>
        `  In flight: ${row} ${oneLine(text, 60)} (${oneLine(owner)}, ${stale ? 'STALE since' : 'until'} ${oneLine(return_by)})`,
    ),
    ...(plan.finished && completed.every(({ receipt }) => receipt?.isTrusted)
      ? [paint('green', '  Finished: every row has a signed receipt')]
      : []),
    ...bounded(plan.commands, 2 * most.claims, 'command', ({ label, command }) => `  ${label}: ${command}`),
  ];
}

/** From the milestone that is being worked on, where not all fit. */
function describeOpen(
  milestones: MilestoneStatus[],
  open: RowView[],
  resume: string | null,
  most: Most,
): string[] {
  const at = open.findIndex(({ id }) => id === resume);
  const rows = at < most.rows ? open : [...open.slice(at), ...open.slice(0, at)];
  let last: number | undefined;
  return bounded(rows, most.rows, 'open row', (row) => {
    const { title, counts, checkpoints } = milestones[row.milestone] as MilestoneStatus;
    const heading =
      row.milestone === last
        ? []
        : [`  ${oneLine(title) || 'Tasks'} (${counts.completed}/${counts.completed + checkpoints.length})`];
    last = row.milestone;
    const notes = [
      row.claim?.owner,
      row.problem && `see line ${row.line}`,
      row.completedBy && `finished by ${row.completedBy} in another clone: pull`,
      row.pinnedProof && 'its proof changed, and awaits `shadow approve`',
    ];
    return [...heading, rowLine(row, row.availability, notes)];
  });
}

function describeCompleted(row: RowView): string {
  const { receipt } = row;
  const key =
    receipt &&
    (receipt.leaf === null
      ? `key ${receipt.signer}${receipt.isTrusted ? '' : ', not one that you trust'}`
      : undefined);
  return rowLine(row, row.evidence, [
    receipt
      ? `by ${receipt.seat}${receipt.commit ? ` at ${receipt.commit.slice(0, 8)}` : ''}`
      : row.reworded
        ? 'its receipt is for other words, or another proof'
        : row.imported
          ? 'imported'
          : 'no signed receipt',
    key,
    receipt && receipt.landed !== null && (receipt.landed ? 'landed' : 'not landed'),
    row.pinnedProof && 'its proof changed, and awaits `shadow approve`',
    row.behind && 'this copy of the plan is behind',
  ]);
}

function rowLine(
  { state, text, id, dod }: RowView,
  standing: unknown,
  notes: (string | false | undefined)[],
): string {
  const said = oneLine(notes.filter(Boolean).join('; '), 240);
  return `    [${state}/${standing}] ${oneLine(text)} ${id}${dod ? ' (DoD)' : ''}${said && paint('dim', ` — ${said}`)}`;
}

function describeInFlight({ rows, problems }: InFlightReport, most: Most): string {
  const lines = bounded(rows, most.inFlight, 'claim', (row) => [
    `${row.project} ${row.id} ${oneLine(row.text)}${row.stale ? paint('yellow', ' STALE') : ''}`,
    `  By ${oneLine(row.by)}, from ${oneLine(row.thrown_at)}, to return by ${oneLine(row.return_by)}`,
    row.broken ? '  The plan no longer shows this row' : `  Proof: ${oneLine(row.proof, 200)}`,
  ]);
  const broken = bounded(problems, most.plans, 'problem', (problem) =>
    paint('red', `Broken: ${oneLine(problem, 600)}`),
  );
  return [...(rows.length > 0 ? lines : ['Nothing is in flight.']), ...broken].join('\n');
}
