import './teach.css';
import type { VNode } from 'preact';
import type { KnownAgent } from '../../../../src/teach/gate/agents.ts';
import { oneLine } from '../../../text/format.ts';
import { href, useRoute } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Ago } from '../../ui/time.tsx';
import { AgentPage } from './agent.tsx';
import { Badge } from './badges.tsx';
import { Recordings } from './recordings.tsx';
import { RunPage } from './run.tsx';
import { Runs } from './runs.tsx';

const COLUMNS: Column<KnownAgent>[] = [
  { title: 'Agent', cell: ({ name }) => <a href={href(['teach', 'agent', name])}>{oneLine(name)}</a> },
  { title: 'Goal', cell: ({ agent }) => oneLine(agent?.goal ?? ''), isMinor: true },
  { title: 'Gate', cell: ({ state }) => <Badge of={state} /> },
  { title: 'Tried', cell: ({ at }) => <Ago at={at} />, isNumber: true, isMinor: true },
];

export function Teach(): VNode {
  const [, kind, id] = useRoute().parts;
  if (id && kind === 'agent') return <AgentPage key={id} name={id} />;
  if (id && kind === 'run') return <RunPage key={id} id={id} />;
  return <Overview />;
}

function Overview(): VNode {
  const asked = useOperation('teachAgents', {}, ['teach', 'ledger']);
  return (
    <Page
      title="Teach"
      about="Web tasks that were shown once, the agents made from them, and what those did."
    >
      <Loaded asked={asked}>
        {(agents) =>
          agents.length > 0 ? (
            <>
              <Card title="Agents">
                <Table label="Agents" columns={COLUMNS} rows={agents} />
              </Card>
              <Runs />
            </>
          ) : (
            <Empty title="No agent yet" command="shadow teach gate agent.yaml">
              Record a task, synthesize its agent, then gate it:
            </Empty>
          )
        }
      </Loaded>
      <Recordings />
    </Page>
  );
}
