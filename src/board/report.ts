import { withTilde } from '../paths.ts';
import { RECOVERY } from './claims.ts';
import { finishCommand } from './packet.ts';
import { type Finding, STATES, type State } from './plan/plan.ts';
import { quoteWord } from './plan/words.ts';
import type { BoardView, RowView } from './view.ts';

interface Times {
  return_by: string;
  stale: boolean;
}

interface RootBoard {
  schema: 'shadow.root-board.v1';
  revision: number;
  projects: { project: string; priority: number }[];
  entities: { entity: string; project: string; plan: string; resume: string | null }[];
  claims: (Times & Record<'entity' | 'project' | 'row' | 'owner' | 'claimed_at' | 'recovery', string>)[];
}

export interface MilestoneStatus {
  title: string;
  current: boolean;
  counts: Record<State, number>;
  owners: string[];
  /** The rows that are not completed. */
  checkpoints: (RowView & { owners: string[]; resume: boolean })[];
}

export interface PlanStatus extends Pick<BoardView, 'entity' | 'project' | 'priority' | 'mode' | 'broken'> {
  plan: string;
  finished: boolean;
  resume: string | null;
  lint_blocking: number;
  findings: Finding[];
  live_claims: (Times & { owner: string; row: string; state: State | null; text: string; proof: string })[];
  milestones: MilestoneStatus[];
  completed: RowView[];
  /** What the seat named by `by` can run. */
  commands: { label: 'Continue' | 'Finish' | 'Claim' | 'Adopt'; command: string }[];
}

export interface StatusReport {
  schema: 'shadow.status.v1';
  plans: [];
  root_board: RootBoard;
  v4_plans: PlanStatus[];
}

export interface InFlightReport {
  schema: 'shadow.in-flight.v1';
  root_board: RootBoard;
  rows: (Times &
    Record<
      'id' | 'entity' | 'project' | 'plan' | 'milestone' | 'text' | 'proof' | 'by' | 'thrown_at' | 'recovery',
      string
    > & {
      state: State | null;
      broken: boolean;
      dispatched: true;
    })[];
  /** Why some claims may be missing. */
  problems: string[];
}

export function statusReport(views: BoardView[], revision: number, by: string | undefined): StatusReport {
  return {
    schema: 'shadow.status.v1',
    plans: [],
    root_board: rootBoard(views, revision),
    v4_plans: views.map((view) => planStatus(view, by)),
  };
}

export function inFlightReport(views: BoardView[], revision: number): InFlightReport {
  const rows = views.flatMap((view) => {
    const held = heldRows(view);
    return view.claims.map(({ row: id, text, owner, claimedAt, returnBy, isStale }) => {
      const row = held.get(id);
      return {
        id,
        entity: view.entity,
        project: view.project,
        plan: withTilde(view.path),
        milestone: view.milestones[row?.milestone ?? -1] ?? '',
        text,
        state: row?.state ?? null,
        proof: row?.proof ?? '',
        by: owner,
        thrown_at: claimedAt,
        return_by: returnBy,
        stale: isStale,
        broken: !row,
        dispatched: true as const,
        recovery: RECOVERY,
      };
    });
  });
  const problems = views.flatMap(({ broken }) => broken ?? []);
  return { schema: 'shadow.in-flight.v1', root_board: rootBoard(views, revision), rows, problems };
}

function planStatus(view: BoardView, by: string | undefined): PlanStatus {
  const { entity, project, priority, mode, broken, findings } = view;
  const resume = resumeOf(view, by);
  const milestones = view.milestones.map((title): MilestoneStatus => {
    const counts = Object.fromEntries(STATES.map((state) => [state, 0])) as Record<State, number>;
    return { title, current: false, counts, owners: [], checkpoints: [] };
  });
  for (const row of view.rows) {
    const milestone = milestones[row.milestone] as MilestoneStatus;
    milestone.counts[row.state]++;
    milestone.current ||= row.id === resume;
    const owners = row.claim ? [row.claim.owner] : [];
    if (row.claim && !milestone.owners.includes(row.claim.owner)) milestone.owners.push(row.claim.owner);
    if (row.state === 'completed') continue;
    const checkpoint = row as MilestoneStatus['checkpoints'][number];
    checkpoint.owners = owners;
    checkpoint.resume = row.id === resume;
    milestone.checkpoints.push(checkpoint);
  }
  const held = heldRows(view);
  return {
    entity,
    project,
    priority,
    mode,
    plan: withTilde(view.path),
    broken,
    finished: view.isFinished,
    resume,
    lint_blocking: findings.filter(({ severity }) => severity === 'blocking').length,
    findings,
    live_claims: view.claims.map(({ owner, row, text, returnBy, isStale }) => {
      const { state = null, proof = '' } = held.get(row) ?? {};
      return { owner, row, state, text, proof, return_by: returnBy, stale: isStale };
    }),
    milestones,
    completed: view.rows.filter(({ state }) => state === 'completed'),
    commands: by === undefined ? [] : commandsFor(view, held, by),
  };
}

function commandsFor(
  { entity, claims, next }: BoardView,
  held: Map<string, RowView>,
  by: string,
): PlanStatus['commands'] {
  const run = (verb: string, id: string): string =>
    `shadow ${verb} --entity ${entity} --task '${id}' --by ${quoteWord(by)}`;
  const stale = claims.find(({ isStale, owner, row }) => isStale && owner !== by && held.has(row));
  return [
    ...claims
      .filter(({ owner }) => owner === by)
      .flatMap(({ row: id, source }): PlanStatus['commands'] => {
        const row = held.get(id);
        if (!row) return [{ label: 'Finish', command: run('return', id) }];
        return [
          { label: 'Continue', command: run(source === 'origin' ? 'throw' : 'amp', id) },
          { label: 'Finish', command: `${finishCommand(id, row.proof, by)} --entity ${entity}` },
        ];
      }),
    ...(next ? [{ label: 'Claim' as const, command: run('throw', next) }] : []),
    ...(stale ? [{ label: 'Adopt' as const, command: `${run('throw', stale.row)} --adopt-expired` }] : []),
  ];
}

function rootBoard(views: BoardView[], revision: number): RootBoard {
  return {
    schema: 'shadow.root-board.v1',
    revision,
    projects: [...new Map(views.map(({ project, priority }) => [project, { project, priority }])).values()],
    entities: views.map((view) => ({
      entity: view.entity,
      project: view.project,
      plan: withTilde(view.path),
      resume: resumeOf(view),
    })),
    claims: views.flatMap(({ entity, project, claims }) =>
      claims.map(({ row, owner, claimedAt, returnBy, isStale }) => ({
        entity,
        project,
        row,
        owner,
        claimed_at: claimedAt,
        return_by: returnBy,
        recovery: RECOVERY,
        stale: isStale,
      })),
    ),
  };
}

/** The seat's own row, or else the next, or else any that is held. */
function resumeOf({ claims, next }: BoardView, by?: string): string | null {
  return claims.find(({ owner }) => owner === by)?.row ?? next ?? claims[0]?.row ?? null;
}

function heldRows({ rows }: BoardView): Map<string, RowView> {
  return new Map(rows.filter(({ claim }) => claim).map((row) => [row.id, row]));
}
