import type { VNode } from 'preact';
import { count, oneLine } from '../../../text/format.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Card } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';

export function Recordings(): VNode {
  const asked = useOperation('teachRecordings', {}, ['data', 'ledger']);
  return (
    <Card title="Recordings" about="The newest twenty.">
      <Loaded asked={asked}>
        {(recordings) =>
          recordings.length === 0 ? (
            <Empty title="No recording yet" command="shadow teach record --url https://example.com" />
          ) : (
            <ul class="rows">
              {recordings.map(({ id, at, site, outcome, steps }) => (
                <li key={id}>
                  <details class="recording grow">
                    <summary>
                      {oneLine(site ?? 'Erased')}{' '}
                      <span class="quiet small">
                        {count(steps.length, 'step')} · <Ago at={at} />
                      </span>
                    </summary>
                    <ol>
                      {steps.map(({ description, why }, i) => (
                        <li key={i}>
                          {oneLine(description)} {why && <q class="quiet">{oneLine(why)}</q>}
                        </li>
                      ))}
                    </ol>
                    {outcome && <p>{oneLine(`Outcome: ${outcome}`)}</p>}
                  </details>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
