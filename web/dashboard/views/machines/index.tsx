import type { VNode } from 'preact';
import type { Machine } from '../../../../src/team/machines.ts';
import { count, number, oneLine } from '../../../text/format.ts';
import { href } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Pages, usePage } from '../../ui/origins.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Loaded, NoMachines } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Ago, useTick } from '../../ui/time.tsx';

const SIZE = 50;

const ALARMS = {
  fork: ['Fork', 'signed another history than the one that the server holds, and was refused.'],
  rollback: ['Rollback', 'offered fewer events than the server had seen, and was refused.'],
  restore: ['Restore', 'went on from a backup, as a new log. The server keeps what that left out.'],
  conflict: [
    'Conflict',
    'has a session that another log contradicts. The server vouches only for the first version.',
  ],
};

const COLUMNS: Column<Machine>[] = [
  {
    title: 'Machine',
    cell: ({ log, name, signer, origin }) => (
      <>
        <a class="clip" href={href('sessions', { log })}>
          {oneLine(name)}
        </a>
        <span class="clip quiet small" title={signer}>
          key {signer.slice(7, 15)} · {oneLine(origin)}
        </span>
      </>
    ),
  },
  { title: 'Checkpoint', cell: (machine) => <Standing machine={machine} /> },
  { title: 'Events', isNumber: true, isMinor: true, cell: ({ size }) => number(size) },
  {
    title: 'Last sync',
    isNumber: true,
    cell: ({ syncedAt }) => (syncedAt ? <Ago at={syncedAt} /> : 'never'),
  },
];

export function Machines(): VNode {
  const asked = useOperation('machines', { offset: SIZE * usePage(), limit: SIZE }, ['any'], useTick());
  return (
    <Page
      title="Machines"
      about="Each machine’s log. The server cosigns a checkpoint only if it extends the last."
    >
      <Loaded asked={asked}>
        {({ total, alarmed, machines }) =>
          total === 0 ? (
            <NoMachines />
          ) : (
            <>
              {alarmed > 0 && machines[0]?.alarms[0] && <Alarms machines={machines} />}
              <Card title={count(total, 'log')} about="The last sync is the last that brought events.">
                <Table label="Machines" columns={COLUMNS} rows={machines} />
                <Pages total={total} size={SIZE} />
              </Card>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

export function Standing({ machine: { alarms, isServer, isCosigned, size } }: { machine: Machine }): VNode {
  if (alarms[0]) return <Kind kind={alarms[0].kind} />;
  if (isCosigned) return <span class="badge green">Cosigned</span>;
  return <span class="badge">{isServer ? 'The server’s own' : size > 0 ? 'Not cosigned' : 'Empty'}</span>;
}

function Kind({ kind }: { kind: keyof typeof ALARMS }): VNode {
  return <span class={`badge ${kind === 'restore' ? 'amber' : 'red'}`}>{ALARMS[kind][0]}</span>;
}

function Alarms({ machines }: { machines: Machine[] }): VNode {
  return (
    <Card title="Alarms">
      <ul class="rows">
        {machines.flatMap(({ log, name, alarms }) =>
          alarms.map(({ kind, cause, via, times, lastAt }, i) => (
            <li key={`${log} ${i}`}>
              <div class="grow">
                <Kind kind={kind} /> <strong>{oneLine(name)}</strong> {ALARMS[kind][1]}
                <p class="quiet small">
                  Seen {count(times, 'time')},{' '}
                  {via === 'sync' ? 'in a sync' : 'by the witness, which anyone with a checkpoint can ask'}
                  {cause && `: ${oneLine(cause)}`}.
                </p>
              </div>
              <span class="quiet small">
                <Ago at={lastAt} />
              </span>
            </li>
          )),
        )}
      </ul>
    </Card>
  );
}
