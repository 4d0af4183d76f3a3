import type { VNode } from 'preact';
import { Facts } from '../../../text/facts.tsx';
import { moment, oneLine } from '../../../text/format.ts';
import { Value } from '../../../text/value.tsx';
import { isTeam } from '../../shell/about.ts';
import { href, sessionHref } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { titleOf } from '../../ui/entries.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';

export function OneEvent({ leaf }: { leaf: number }): VNode {
  return (
    <Page title={`Event ${leaf}`} about={<a href={href('activity')}>All activity</a>}>
      <Loaded asked={useOperation('event', { leaf }, ['ledger'])}>
        {({ recorded: { time, data, extensions }, ...entry }) => (
          <>
            <Card title={titleOf(entry)[0]}>
              <Facts
                facts={{
                  Type: <code>{oneLine(entry.type)}</code>,
                  By: oneLine(entry.by),
                  Machine: entry.machine && oneLine(entry.machine),
                  Time: time !== undefined && moment(time),
                  Session: entry.session && (
                    <a
                      href={sessionHref(entry.session, entry.type.includes('.') ? {} : { leaf: entry.leaf })}
                    >
                      {oneLine(entry.session)}
                    </a>
                  ),
                }}
              />
            </Card>
            <Card title="Content">
              {data === undefined ? (
                <p class="quiet">It was erased, or only its hash was {isTeam ? 'sent' : 'kept'}.</p>
              ) : (
                <Value value={data} />
              )}
            </Card>
            <Card title="References" about="Ids, names and numbers. They outlive erasure.">
              <Value value={extensions} />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
