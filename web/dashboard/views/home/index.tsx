import type { VNode } from 'preact';
import { count } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { href } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Pulse } from '../../ui/bars.tsx';
import { Entries, SessionLines } from '../../ui/entries.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useTick } from '../../ui/time.tsx';
import { Needs } from './needs.tsx';
import { Team } from './team.tsx';
import { Verification } from './verification.tsx';

const SHOWN = 4;

export function Home(): VNode {
  if (isTeam) {
    return (
      <Page title="Home" about="What your team’s agents are doing, as of each machine’s last sync.">
        <Team>
          <Running />
        </Team>
        <Latest />
      </Page>
    );
  }
  return (
    <Page title="Home" about="What your agents are doing, and what is waiting for you.">
      <Verification />
      <div class="columns level">
        <Running />
        <Needs />
      </div>
      <Latest />
    </Page>
  );
}

function Running(): VNode {
  const running = useOperation('sessionPage', { only: 'running', limit: SHOWN }, ['session'], useTick());
  const isIdle = running.data?.total === 0;
  const latest = useOperation('sessionPage', isIdle ? { limit: SHOWN } : null, ['session']);
  const about = isIdle
    ? 'Nothing is running.'
    : running.data &&
      `${running.data.isPartial ? 'Over ' : ''}${count(running.data.total, 'session')} at work.`;
  return (
    <Card
      title="Running now"
      about={isIdle && latest.data?.total ? `${about} These ran last.` : about}
      actions={
        <a class="small" href={href('sessions')}>
          All sessions
        </a>
      }
    >
      <Loaded asked={isIdle ? latest : running}>
        {({ sessions }) =>
          sessions.length > 0 ? (
            <SessionLines sessions={sessions} />
          ) : (
            <Empty title="No session is recorded yet" command="shadow attach">
              Attach Shadow to your coding agents, then work as usual.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}

function Latest(): VNode {
  const latest = useOperation('activity', { limit: 8 }, ['any']);
  return (
    <Card title="Live pulse" about={<a href={href('activity')}>All activity</a>} actions={<Pulse />}>
      <Loaded asked={latest}>
        {({ entries }) =>
          entries.length > 0 ? (
            <Entries entries={entries} />
          ) : (
            <Empty title="All is quiet" command={'shadow remember "Run the tests with npm test"'}>
              Whatever is written to the ledger appears here at once. Try it:
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
