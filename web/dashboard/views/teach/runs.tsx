import type { VNode } from 'preact';
import type { RunSummary } from '../../../../src/teach/run/history.ts';
import { oneLine } from '../../../text/format.ts';
import { href, useRoute } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Choice } from '../../ui/fields.tsx';
import { Card } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Ago } from '../../ui/time.tsx';
import { shortId } from '../../ui/words.ts';
import { Badge } from './badges.tsx';

const SIZE = 20;

const COLUMNS: Column<RunSummary>[] = [
  { title: 'Run', cell: ({ id }) => <a href={href(['teach', 'run', id])}>{shortId(id)}</a> },
  { title: 'Agent', cell: ({ agent }) => oneLine(agent), isMinor: true },
  {
    title: 'Values',
    cell: ({ start }) => oneLine(start ? Object.values(start.values).join(', ').slice(0, 80) : 'Erased'),
  },
  { title: 'Status', cell: ({ status }) => <Badge of={status} /> },
  { title: 'Started', cell: ({ at }) => <Ago at={at} />, isNumber: true, isMinor: true },
];

export function Runs({ agent }: { agent?: string }): VNode {
  const { parts, query } = useRoute();
  const filter = {
    agent,
    uncertain: query.only === 'uncertain',
    before: Number(query.page) || undefined,
    limit: SIZE,
  };
  const asked = useOperation('teachRuns', filter, ['teach', 'ledger']);
  const older = asked.data?.[SIZE - 1]?.leaf;
  const options: [string, string][] = [
    ['', 'Every run'],
    ['uncertain', 'Uncertain'],
  ];
  return (
    <Card title="Runs" actions={<Choice name="only" label="Runs to show" options={options} />}>
      <Loaded asked={asked}>
        {(runs) =>
          runs.length > 0 ? (
            <Table label="Runs" columns={COLUMNS} rows={runs} />
          ) : (
            <Empty title="No such run" />
          )
        }
      </Loaded>
      {Boolean(query.page || older) && (
        <div class="toolbar">
          {query.page && <a href={href(parts, { ...query, page: null })}>Newest</a>}
          {older && <a href={href(parts, { ...query, page: String(older) })}>Older</a>}
        </div>
      )}
    </Card>
  );
}
