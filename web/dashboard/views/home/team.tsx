// Home's parts on a team's server.
import './home.css';
import type { VNode } from 'preact';
import type { Machines } from '../../../../src/team/machines.ts';
import { count, oneLine } from '../../../text/format.ts';
import { href } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Icon } from '../../ui/icon.tsx';
import { Card } from '../../ui/page.tsx';
import { Loaded, NoMachines } from '../../ui/states.tsx';
import { Ago, useTick } from '../../ui/time.tsx';
import { Standing } from '../machines/index.tsx';

export function Team({ children }: { children: VNode }): VNode {
  const asked = useOperation('machines', { limit: 6 }, ['any'], useTick());
  return (
    <Loaded asked={asked}>
      {(data) =>
        data.total === 0 ? (
          <NoMachines />
        ) : (
          <>
            <Witnessed {...data} />
            <div class="columns level">
              {children}
              <Synced {...data} />
            </div>
          </>
        )
      }
    </Loaded>
  );
}

function Witnessed({ total, alarmed }: Machines): VNode {
  return (
    <section class={`standing ${alarmed > 0 ? 'red' : 'green'}`} aria-label="The logs">
      <Icon name={alarmed > 0 ? 'warning' : 'shield'} />
      <div class="grow">
        <strong role="status">
          {alarmed > 0
            ? `A fork, rollback or conflict was seen in ${count(alarmed, 'log')}`
            : 'No fork, rollback or conflict was seen'}
        </strong>
        <p class="small">
          The events of {count(total, 'log')} were verified as they arrived. A session can be verified again
          in its replay.
        </p>
      </div>
      {alarmed > 0 && (
        <a class="button" href={href('machines')}>
          See which
        </a>
      )}
    </section>
  );
}

function Synced({ machines }: Machines): VNode {
  const all = (
    <a class="small" href={href('machines')}>
      All machines
    </a>
  );
  return (
    <Card title="Machines" about="Those with an alarm, then the latest to sync." actions={all}>
      <ul class="rows">
        {machines.map((machine) => (
          <li key={machine.log}>
            <a class="grow clip" href={href('sessions', { log: machine.log })}>
              {oneLine(machine.name)}
            </a>
            <Standing machine={machine} />
            <span class="quiet small">{machine.syncedAt && <Ago at={machine.syncedAt} />}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
