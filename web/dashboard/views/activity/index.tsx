import type { VNode } from 'preact';
import { count } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { changes } from '../../shell/live.ts';
import { setQuery, useRoute } from '../../shell/router.ts';
import { useStore } from '../../shell/store.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Pulse } from '../../ui/bars.tsx';
import { Entries } from '../../ui/entries.tsx';
import { Choice, SearchField } from '../../ui/fields.tsx';
import { Icon } from '../../ui/icon.tsx';
import { HostChoice } from '../../ui/origins.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { OneEvent } from './event.tsx';

const KINDS: [string, string][] = [
  ['', 'Everything'],
  ['session', 'Sessions'],
  ['trouble', 'Failures and flags'],
  ['board', 'Board'],
  ['memory', 'Memory'],
  ['credit', 'Credit'],
  ['teach', 'Teach'],
];

export function Activity(): VNode {
  const leaf = useRoute().parts[1];
  return leaf ? <OneEvent leaf={Number(leaf)} /> : <Feed />;
}

/** Pausing only fixes the leaf before which the feed is read, so nothing is held back or lost. */
function Feed(): VNode {
  const { kind, host, q: text, before: held } = useRoute().query;
  const before = held === undefined ? undefined : Number(held);
  const feed = useOperation(
    'activity',
    { kind, host, text, before, limit: 100 },
    before === undefined ? ['any'] : ['ledger'],
  );
  const origins = useOperation('origins', {}).data;
  const newer = useStore(changes).size - (before ?? Number.POSITIVE_INFINITY);
  const isPaused = before !== undefined;

  return (
    <Page
      title="Activity"
      about={`Everything that ${isTeam ? 'the team’s machines send' : 'any process writes to the ledger'}, as it arrives.`}
      actions={<Pulse />}
    >
      <div class="toolbar">
        <SearchField name="q" label="Search the feed" />
        <Choice name="kind" label="Kind" options={KINDS} />
        <HostChoice origins={origins} />
        <button
          type="button"
          class={isPaused ? 'primary' : undefined}
          onClick={() => setQuery({ before: isPaused ? null : feed.data?.size })}
        >
          <Icon name={isPaused ? 'play' : 'pause'} /> {isPaused ? 'Resume' : 'Pause'}
        </button>
      </div>
      <Loaded asked={feed}>
        {({ size, entries, older }) =>
          size === 0 ? (
            <Empty title="Nothing has been written yet" command="shadow attach">
              Prompts, tool calls, claims and lessons appear here the moment that they are recorded.
            </Empty>
          ) : (
            <Card
              title={isPaused ? 'Paused' : 'Latest first'}
              about={
                newer > 0 &&
                (isTeam ? 'Newer events have come.' : `${count(newer, 'newer event')} in the ledger.`)
              }
            >
              {entries.length > 0 ? (
                <Entries entries={entries} />
              ) : (
                <Empty title={older === null ? 'No event matches' : 'No recent event matches'} />
              )}
              {older !== null && (
                <div class="toolbar">
                  <button
                    type="button"
                    onClick={() => {
                      setQuery({ before: older });
                      scrollTo(0, 0);
                    }}
                  >
                    Look further back
                  </button>
                </div>
              )}
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
