import type { VNode } from 'preact';
import type { Page as Listed, Summary } from '../../../../src/credit/decisions.ts';
import type { Verdict } from '../../../../src/credit/engine/decide.ts';
import { count, number, oneLine } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { type OutputOf, run } from '../../shell/api.ts';
import { href, useRoute } from '../../shell/router.ts';
import { useAction, useOperation } from '../../shell/use-operation.ts';
import { Choice, SearchField } from '../../ui/fields.tsx';
import { Card, Figures, Page } from '../../ui/page.tsx';
import { Empty, Loaded, Problem } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Ago } from '../../ui/time.tsx';
import { DecisionPage } from './decision.tsx';
import { VERDICTS, VerdictBadge } from './verdict.tsx';

/** A team has a chain for each project. */
type Audit = Pick<OutputOf<'creditVerify'>, 'ok' | 'reason' | 'brokenAt' | 'decisions' | 'rerun'> & {
  project?: string | null;
};

const NAMES = Object.keys(VERDICTS) as Verdict[];

const COLUMNS: Column<Summary>[] = [
  {
    title: 'Loan',
    cell: ({ id, loanId, erased }) => (
      <a href={href(['decisions', id])}>{erased ? 'Erased' : oneLine(loanId ?? id)}</a>
    ),
  },
  { title: 'Verdict', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  { title: 'Reason codes', cell: ({ codes }) => oneLine(codes.join(', ')), isMinor: true },
  { title: 'Amount', cell: ({ amount }) => amount !== null && number(amount), isNumber: true, isMinor: true },
  { title: 'Decided', cell: ({ at }) => <Ago at={at} />, isNumber: true },
];

export function Decisions(): VNode {
  const [, id] = useRoute().parts;
  return id ? <DecisionPage key={id} id={id} /> : <List />;
}

function List(): VNode {
  const { query } = useRoute();
  const verdict = NAMES.find((name) => name === query.verdict);
  const filter = { verdict, loanId: query.loan?.trim() || undefined, before: query.page };
  const asked = useOperation('creditDecisions', filter, ['credit', 'ledger']);
  const check = useAction(
    async (): Promise<Audit[]> =>
      isTeam ? (await run('verifyTeamDecisions', {})).chains : [await run('creditVerify', {})],
  );
  const hasAny = Object.values(asked.data?.verdicts ?? {}).some(Boolean);
  return (
    <Page
      title="Decisions"
      about="Signed credit decisions, each with its reasons. They are evidence, not compliance."
      actions={
        hasAny && (
          <button type="button" aria-busy={check.isBusy} onClick={() => check.isBusy || check.start()}>
            {check.isBusy ? 'Verifying…' : 'Verify the chain'}
          </button>
        )
      }
    >
      <Problem error={check.error} />
      {check.result?.map((audit) => (
        <Checked key={audit.project} audit={audit} />
      ))}
      <Loaded asked={asked}>
        {(page) =>
          hasAny ? (
            <Found page={page} />
          ) : (
            <Empty title="No decision yet" command="shadow credit decide loans.csv">
              Give Shadow one loan as JSON, or a sheet of them.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Found({ page: { decisions, next, verdicts } }: { page: Listed }): VNode {
  const { query } = useRoute();
  return (
    <>
      <Figures figures={NAMES.map((name) => [VERDICTS[name][0], number(verdicts[name])])} />
      <Card title="Newest first">
        <div class="toolbar">
          <SearchField name="loan" label="A loan's whole id" />
          <Choice
            name="verdict"
            label="Verdict"
            options={[
              ['', 'Any verdict'],
              ...NAMES.map((name): [string, string] => [name, VERDICTS[name][0]]),
            ]}
          />
        </div>
        {decisions.length > 0 ? (
          <Table label="Decisions" columns={COLUMNS} rows={decisions} />
        ) : (
          <Empty title="No decision matches" />
        )}
        {(query.page || next) && (
          <div class="toolbar">
            {query.page && <a href={href('decisions', { ...query, page: null })}>Newest</a>}
            {next && <a href={href('decisions', { ...query, page: next })}>Older</a>}
          </div>
        )}
      </Card>
    </>
  );
}

function Checked({ audit }: { audit: Audit }): VNode {
  const { ok, reason, brokenAt, decisions, rerun, project } = audit;
  return (
    <p role="status" class={`notice ${ok ? 'green' : 'red'}`}>
      {project && `${oneLine(project)}: `}
      {ok
        ? `The chain of ${count(decisions, 'decision')} verifies. Decided again with the same result: ${number(rerun)}.`
        : oneLine(`The chain does not verify${brokenAt ? ` at ${brokenAt}` : ''}: ${reason}.`)}
    </p>
  );
}
