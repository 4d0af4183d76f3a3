import type { VNode } from 'preact';
import type { Amount, CostReport, CostRow, Dimension } from '../../../../src/record/cost/cost.ts';
import { number, oneLine } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { href, useRoute } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Bars } from '../../ui/bars.tsx';
import { SessionLink } from '../../ui/entries.tsx';
import { Choice } from '../../ui/fields.tsx';
import { Card, Figures, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { useTick } from '../../ui/time.tsx';
import { compact, projectName, tokensIn } from '../../ui/words.ts';

const DAY_MS = 86_400_000;
const MOST_DAYS = 120;
const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const PERIODS: [string, string][] = [
  ['', 'All time'],
  ['today', 'Today'],
  ['6d', 'Last 7 days'],
  ['29d', 'Last 30 days'],
];
const GROUPS: [string, string][] = [
  ['', 'By model'],
  ['host', 'By tool'],
  ['project', 'By project'],
];

export function Cost(): VNode {
  const { since, by = 'model' } = useRoute().query;
  // A team's sum is long, and would never rest.
  const live = isTeam ? [] : ['session'];
  const daily = useOperation('cost', { by: ['day'], since }, live);
  const grouped = useOperation('cost', { by: [by as Dimension], since }, live);
  return (
    <Page
      title="Cost & usage"
      about="Tokens as your agents reported them, at list prices. It is not your bill."
      actions={<Choice name="since" label="Period" options={PERIODS} />}
    >
      <Now />
      <Loaded asked={daily}>
        {(report) =>
          report.rows.length === 0 ? (
            <Empty title="No usage is recorded for this period" command="shadow import ~/.claude/projects">
              Tokens are read from your agents’ transcripts. Past ones can be imported:
            </Empty>
          ) : (
            <>
              <Totals report={report} />
              <Days rows={report.rows} />
              <Card title="All spend" actions={<Choice name="by" label="Group" options={GROUPS} />}>
                <Loaded asked={grouped}>
                  {({ rows }) => (
                    <Table
                      label="All spend"
                      columns={COLUMNS}
                      rows={rows.toSorted((a, b) => (b.cost ?? 0) - (a.cost ?? 0))}
                    />
                  )}
                </Loaded>
                <p class="quiet small">
                  Prices: {report.prices.source}, as of {report.prices.date}.
                </p>
              </Card>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function price({ cost, unpricedTokens }: Amount): string {
  if (cost === null) return 'unknown';
  return (cost > 0 && cost < 0.005 ? '<$0.01' : DOLLARS.format(cost)) + (unpricedTokens > 0 ? '+' : '');
}

/** Apart from past spend, so that an old record never reads as a tool that is at work. */
function Now(): VNode | null {
  const { data } = useOperation('sessionPage', { only: 'running', limit: 5 }, ['session'], useTick());
  if (!data?.total) return null;
  return (
    <Card
      title="Running now"
      about="The whole of each session that is at work. The figures below include them."
    >
      <ul class="rows">
        {data.sessions.map((session) => (
          <li key={session.id}>
            <div class="grow">
              <SessionLink session={session} />
            </div>
            <span>
              {tokensIn(session.tokens) > 0
                ? `${compact(tokensIn(session.tokens))} tokens`
                : 'tokens unknown'}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Totals({ report: { total, unknownModels } }: { report: CostReport }): VNode {
  const { input, output, cacheRead, cacheWrite } = total.tokens;
  return (
    <>
      <Figures
        figures={[
          ['At list prices', price(total)],
          ['Tokens in', compact(input)],
          ['Tokens out', compact(output)],
          ['Read from cache', compact(cacheRead)],
          ['Written to cache', compact(cacheWrite)],
        ]}
      />
      {total.unpricedTokens > 0 && (
        <p class="notice amber small">
          {number(total.unpricedTokens)} tokens are left out of the cost, since no price is known for{' '}
          {oneLine(unknownModels.map((model) => model ?? 'an unnamed model').join(', '))}.
        </p>
      )}
    </>
  );
}

function Days({ rows }: { rows: CostRow[] }): VNode {
  const byDay = new Map(rows.map((row) => [row.day, row]));
  const [first = 0, last = 0] = [rows[0], rows.at(-1)].map((row) => Date.parse(row?.day ?? ''));
  const length = Math.min(MOST_DAYS, Math.max(14, (last - first) / DAY_MS + 1));
  const days = Array.from({ length }, (_, i) =>
    new Date(last - (length - 1 - i) * DAY_MS).toISOString().slice(0, 10),
  );
  const isPriced = rows.some(({ cost }) => cost);
  const bars = days.map((day) => {
    const row = byDay.get(day);
    if (!row) return { value: 0, title: `${day}: nothing` };
    const tokens = tokensIn(row.tokens);
    return {
      value: isPriced ? (row.cost ?? 0) : tokens,
      title: `${day}: ${price(row)}, ${compact(tokens)} tokens`,
    };
  });
  const peak = bars.reduce((most, bar) => (bar.value > most.value ? bar : most));
  const title = isPriced ? 'Cost by day' : 'Tokens by day';
  return (
    <Card title={title} about={`The highest is ${peak.title}.`}>
      <Bars label={title} bars={bars} />
      <p class="quiet small spread">
        <span>{days[0]}</span>
        <span>{days.at(-1)}</span>
      </p>
    </Card>
  );
}

const COLUMNS: Column<CostRow>[] = [
  {
    title: 'Name',
    cell: ({ model, host, project }) => {
      if (host) return <a href={href('sessions', { host })}>{oneLine(host)}</a>;
      return project === undefined ? (
        oneLine(model ?? 'Not recorded')
      ) : (
        <span title={oneLine(project)}>{projectName(project)}</span>
      );
    },
  },
  { title: 'In', isNumber: true, isMinor: true, cell: ({ tokens }) => compact(tokens.input) },
  { title: 'Out', isNumber: true, isMinor: true, cell: ({ tokens }) => compact(tokens.output) },
  {
    title: 'Cache',
    isNumber: true,
    isMinor: true,
    cell: ({ tokens }) => compact(tokens.cacheRead + tokens.cacheWrite),
  },
  { title: 'All tokens', isNumber: true, cell: ({ tokens }) => compact(tokensIn(tokens)) },
  { title: 'Cost', isNumber: true, cell: price },
];
