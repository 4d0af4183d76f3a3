// One agent, as its file is now: its receipt, its state machine and the notes to review.
import type { VNode } from 'preact';
import type { Agent } from '../../../../src/teach/agent/agent.ts';
import { stepInWords } from '../../../../src/teach/agent/wording.ts';
import type { KnownAgent } from '../../../../src/teach/gate/agents.ts';
import { Facts } from '../../../text/facts.tsx';
import { moment, oneLine } from '../../../text/format.ts';
import { href } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Card, Page } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Badge } from './badges.tsx';
import { Runs } from './runs.tsx';

export function AgentPage({ name }: { name: string }): VNode {
  const asked = useOperation('teachAgents', {}, ['teach', 'ledger']);
  const known = asked.data?.find((agent) => agent.name === name);
  return (
    <Page title={oneLine(name)} about={<a href={href('teach')}>Teach</a>}>
      <Loaded asked={asked}>
        {() =>
          known ? (
            <>
              <div class="columns">
                <div class="stack">
                  <Terms known={known} />
                  {known.agent && <Review agent={known.agent} />}
                </div>
                {known.agent && <Machine agent={known.agent} />}
              </div>
              <Runs agent={name} />
            </>
          ) : (
            <Empty title="The gate has seen no agent of this name" />
          )
        }
      </Loaded>
    </Page>
  );
}

function Terms({ known: { agent, trial, state, at, hash, leaf } }: { known: KnownAgent }): VNode {
  const listed = (names: string[] = []): string => oneLine(names.join(', '));
  return (
    <Card title={oneLine(agent?.goal ?? 'The file is gone, or is no agent')}>
      <Facts
        facts={{
          Gate: <Badge of={state} />,
          Because: trial?.reason && oneLine(trial.reason),
          Against: trial && oneLine(trial.url ?? 'Its recorded responses'),
          Receipt: (
            <a href={href(['activity', String(leaf)])}>
              <code>{oneLine(hash.slice(0, 16))}</code>, {moment(Date.parse(at))}
            </a>
          ),
          File: trial && <code>{oneLine(trial.path)}</code>,
          'Starts at': agent && oneLine(agent.url),
          Parameters: listed(Object.keys(agent?.parameters ?? {})),
          Secrets: listed(agent?.secrets),
          'May reach': listed(agent?.invariants.egress),
          Outcome: oneLine(agent?.invariants.outcome ?? ''),
        }}
      />
    </Card>
  );
}

function Review({ agent: { review } }: { agent: Agent }): VNode {
  return (
    <Card title="To review" about="The demonstrator’s reasons. Nothing acts on one until you edit the steps.">
      {review.length === 0 && <p class="quiet">No step has a note.</p>}
      <ul class="rows">
        {review.map(({ step, why }, i) => (
          <li key={i}>
            <span class="badge">Step {step}</span>
            <span class="grow">{oneLine(why)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** Drawn from the steps, which are what a run follows. */
function Machine({ agent: { url, steps, invariants } }: { agent: Agent }): VNode {
  return (
    <Card title="State machine" about="A run leaves a state only once it has seen the step’s effect.">
      <ol class="machine">
        <li>
          <span class="state badge">start</span>
          <span class="edge">{oneLine(stepInWords({ action: 'navigate', url }))}</span>
        </li>
        {steps.map((step, i) => (
          <li key={i}>
            <span class="state badge">s{i + 1}</span>
            <span class="edge">
              {i + 1}. {oneLine(stepInWords(step))}{' '}
              {(step.secret ?? step.value) && (
                <code>{oneLine(step.secret ? `$${step.secret}` : `${step.value}`)}</code>
              )}{' '}
              {step.commit && <span class="badge amber">Commit</span>}
            </span>
          </li>
        ))}
        <li>
          <span class="state badge">s{steps.length + 1}</span>
          <span class="edge">{oneLine(`The page shows “${invariants.outcome ?? ''}”`)}</span>
        </li>
        <li>
          <span class="state badge green">goal</span>
        </li>
      </ol>
    </Card>
  );
}
