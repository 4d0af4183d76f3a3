import type { VNode } from 'preact';
import type { SessionLine } from '../../../../src/overview/sessions.ts';
import { TYPES } from '../../../session/vocabulary.ts';
import { count, number, oneLine } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { href, sessionHref, useRoute } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { SessionLink } from '../../ui/entries.tsx';
import { Choice, SearchField } from '../../ui/fields.tsx';
import { HostChoice, Pages, ProjectChoice, usePage } from '../../ui/origins.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { Ago } from '../../ui/time.tsx';
import { compact, shortId, tokensIn } from '../../ui/words.ts';

const SIZE = 50;

const COLUMNS: Column<SessionLine>[] = [
  { title: 'Session', cell: (session) => <SessionLink session={session} /> },
  { title: 'Tool calls', isNumber: true, isMinor: true, cell: ({ toolCalls }) => number(toolCalls) },
  {
    title: 'Failed',
    isNumber: true,
    isMinor: true,
    cell: ({ failedToolCalls: failed }) =>
      failed > 0 ? <span class="badge red">{number(failed)}</span> : '0',
  },
  { title: 'Files', isNumber: true, isMinor: true, cell: ({ files }) => number(files) },
  {
    title: 'Tokens',
    isNumber: true,
    isMinor: true,
    cell: ({ tokens }) => (tokensIn(tokens) ? compact(tokensIn(tokens)) : 'unknown'),
  },
  { title: 'Last event', isNumber: true, cell: ({ lastEventAt }) => <Ago at={lastEventAt} /> },
];

export function SessionList(): VNode {
  const { q = '', host, project } = useRoute().query;
  const origins = useOperation('origins', {}).data;
  return (
    <Page
      title="Sessions"
      about="Every recorded session. Open one to replay it."
      actions={
        !isTeam && (
          <a class="button" href={href('sessions', { open: 'bundle' })}>
            Open a bundle
          </a>
        )
      }
    >
      <div class="toolbar">
        <SearchField name="q" label="Search prompts, commands and output" />
        <HostChoice origins={origins} />
        <ProjectChoice origins={origins} all />
        {!q.trim() && (
          <Choice
            name="only"
            label="State"
            options={[
              ['', 'Any state'],
              ['running', 'Running'],
              ['failed', 'With failures'],
            ]}
          />
        )}
      </div>
      {q.trim() ? <Hits query={q} host={host} projectId={project} /> : <All />}
    </Page>
  );
}

function All(): VNode {
  const { host, project: projectId, only, log } = useRoute().query;
  const filter = { host, projectId, log: log ? Number(log) : undefined, only: only as 'running' | undefined };
  const page = useOperation('sessionPage', { ...filter, offset: SIZE * usePage(), limit: SIZE }, [
    'session',
    'ledger',
  ]);
  return (
    <Loaded asked={page}>
      {({ total, isPartial, sessions }) => {
        if (total === 0 && (host || projectId || only || log))
          return <Empty title="No session matches these filters" />;
        return total === 0 ? (
          <Empty title="No session is recorded yet" command="shadow attach">
            This finds your coding agents, records them from now on, and offers to import their past sessions.
          </Empty>
        ) : (
          <Card
            title={`${isPartial ? 'Over ' : ''}${count(total, 'session')}${log ? ` of ${oneLine(sessions[0]?.machine)}` : ''}`}
            actions={log && <a href={href('sessions', { host, project: projectId, only })}>All machines</a>}
          >
            <Table label="Sessions" columns={COLUMNS} rows={sessions} />
            <Pages total={total} size={SIZE} />
          </Card>
        );
      }}
    </Loaded>
  );
}

function Hits(search: { query: string; host?: string; projectId?: string }): VNode {
  return (
    <Loaded asked={useOperation('search', { ...search, limit: SIZE })}>
      {(hits) =>
        hits.length === 0 ? (
          <Empty title="No event holds all of these words">Whole words are matched. Try fewer.</Empty>
        ) : (
          <Card title={hits.length < SIZE ? count(hits.length, 'event') : `The newest ${SIZE} events`}>
            <ul class="rows">
              {hits.map(({ session, seq, type, host, machine, at, snippet }, i) => (
                <li key={i}>
                  <div class="grow">
                    <a href={sessionHref(session, { seq })}>{oneLine(snippet)}</a>
                    <span class="clip quiet small">
                      {TYPES.get(type)?.title ?? oneLine(type)} · {machine && `${oneLine(machine)} · `}
                      {oneLine(host)} · {shortId(session)}
                    </span>
                  </div>
                  <span class="quiet small">
                    <Ago at={at} />
                  </span>
                </li>
              ))}
            </ul>
          </Card>
        )
      }
    </Loaded>
  );
}
