// One run: its steps, why it stopped, and a person's word on it if it is uncertain.
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Facts } from '../../../text/facts.tsx';
import { moment, oneLine } from '../../../text/format.ts';
import { Value } from '../../../text/value.tsx';
import { type OutputOf, run } from '../../shell/api.ts';
import { href } from '../../shell/router.ts';
import { useAction, useOperation } from '../../shell/use-operation.ts';
import { Card, Page } from '../../ui/page.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { shortId } from '../../ui/words.ts';
import { Badge } from './badges.tsx';

export function RunPage({ id }: { id: string }): VNode {
  const asked = useOperation('teachShow', { id, picture: true }, ['teach', 'ledger']);
  return (
    <Page title={`Run ${shortId(id)}`} about={<a href={href('teach')}>Teach</a>}>
      <Loaded asked={asked}>{(shown) => <Details shown={shown} />}</Loaded>
    </Page>
  );
}

function Details({ shown }: { shown: OutputOf<'teachShow'> }): VNode {
  const { id, agent, at, status, start, steps, end, picture, isResolved } = shown;
  const lines = (texts: string[] = []): VNode[] | false =>
    texts.length > 0 && texts.map((text, i) => <p key={i}>{oneLine(text)}</p>);
  return (
    <>
      {status === 'uncertain' && <Resolution id={id} />}
      <div class="columns">
        <Card title="Result">
          <Facts
            facts={{
              Status: <Badge of={status} />,
              Settled: isResolved && `A person found that it was ${status === 'done' ? '' : 'not '}submitted`,
              Agent: <a href={href(['teach', 'agent', agent])}>{oneLine(agent)}</a>,
              Started: oneLine(`${moment(Date.parse(at))}${start ? `, at ${start.url}` : ''}`),
              Values: start ? <Value value={start.values} /> : 'Erased',
              Collected: end && Object.keys(end.collected).length > 0 && <Value value={end.collected} />,
              'Stopped at': end?.step && oneLine(`Step ${end.step}, ${end.description}`),
              Because: end?.reason && oneLine(end.reason),
              Candidates: lines(end?.candidates),
              Refused: lines(end?.refused),
              Saved: lines(end?.downloads),
            }}
          />
        </Card>
        <Card title="Steps done">
          <ol class="rows">
            {steps.map(({ step, description, commit }) => (
              <li key={step}>
                <span class="grow">{oneLine(`${step}. ${description}`)}</span>
                {commit && <span class="badge amber">Commit</span>}
              </li>
            ))}
          </ol>
        </Card>
      </div>
      {picture && (
        <Card title="The page when it stopped" about="Secrets are masked.">
          <Picture base64={picture} />
        </Card>
      )}
    </>
  );
}

function Resolution({ id }: { id: string }): VNode {
  const resolve = useAction((submitted: boolean) => run('teachResolve', { id, submitted }));
  const button = (submitted: boolean, label: string): VNode => (
    <button type="button" disabled={resolve.isBusy} onClick={() => resolve.start(submitted)}>
      {label}
    </button>
  );
  return (
    <Card
      title="This run may have submitted"
      about="Look on the site. Its row is not run again unless you say so."
    >
      <Problem error={resolve.error} />
      <div class="toolbar">
        {button(true, 'It was submitted')}
        {button(false, 'It was not: let it run again')}
      </div>
    </Card>
  );
}

/** On a canvas, since the page may load images only from its server's own addresses. */
function Picture({ base64 }: { base64: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    void createImageBitmap(new Blob([bytes])).then((image) => {
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: image.width, height: image.height });
      canvas.current.getContext('2d')?.drawImage(image, 0, 0);
    });
  }, [base64]);
  return <canvas ref={canvas} class="picture" role="img" aria-label="A screenshot" />;
}
