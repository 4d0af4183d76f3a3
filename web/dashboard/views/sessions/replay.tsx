// A session from the ledger.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Recorder } from '../../../../src/operations/evidence/verify-session.ts';
import { members } from '../../../../src/record/replay/recorded.ts';
import { count, cut, oneLine } from '../../../text/format.ts';
import { isTeam } from '../../shell/about.ts';
import { type OutputOf, run, send } from '../../shell/api.ts';
import { href, useRoute } from '../../shell/router.ts';
import { useAction, useOperation } from '../../shell/use-operation.ts';
import { Page } from '../../ui/page.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { projectName, shortId } from '../../ui/words.ts';
import { Player, type Projector } from './player.tsx';

const LIVE = ['session', 'ledger'];
const LONGEST_TITLE = 90;

export function Replay({ id }: { id: string }): VNode {
  const overview = useOperation('replay', { id }, LIVE);
  if (overview.data) return <Opened overview={overview.data} />;
  return (
    <Page title={`Session ${shortId(id)}`} about={<a href={href('sessions')}>All sessions</a>}>
      <Loaded asked={overview}>{() => null}</Loaded>
    </Page>
  );
}

function Opened({ overview }: { overview: OutputOf<'replay'> }): VNode {
  const { id, title, header, totals, traces, machine } = overview;
  const { leaf, seq } = useRoute().query;
  const event = {
    leaf: leaf === undefined ? leaf : Number(leaf),
    seq: seq === undefined ? seq : Number(seq),
  };
  const located = useOperation('replayLocate', (leaf ?? seq) === undefined ? null : { id, ...event });
  const projector = useMemo<Projector>(
    () => ({
      live: LIVE,
      page: (selection, place) => run('replayPage', { id, place, ...selection }),
      scene: (step, path) => run('replayScene', { id, step, path }),
    }),
    [id],
  );
  const verify = useAction(() => run('verifySession', { id }));
  const save = useAction((form: string) => saveAll(traces, form));
  const report = verify.result;
  const failedSeq = report?.ok === false && traces.length === 1 ? report.failedSeq : null;
  const failed = useOperation('replayLocate', failedSeq === null ? null : { id, seq: failedSeq });
  const marks =
    failedSeq === null
      ? undefined
      : new Map([[failedSeq, { tone: 'red', text: 'The check failed here.' } as const]]);
  const line = oneLine(title ?? `Session ${shortId(id)}`);

  return (
    <Page
      title={line.length > LONGEST_TITLE ? `${cut(line, LONGEST_TITLE)}…` : line}
      about={
        <>
          <a href={href('sessions')}>Sessions</a> / {machine && `${oneLine(machine)} · `}
          {oneLine(members(header.agent).name)} ·{' '}
          {projectName(
            typeof totals.project === 'string' ? totals.project : isTeam ? 'Folder not sent' : null,
          )}{' '}
          · {shortId(id)}
        </>
      }
      actions={
        <>
          <button type="button" disabled={verify.isBusy} onClick={verify.start}>
            {verify.isBusy ? 'Verifying…' : 'Verify'}
          </button>
          <details class="export">
            <summary class="button">{save.isBusy ? 'Exporting…' : 'Export'}</summary>
            <div class="card">
              {Object.keys(FORMS).map((form) => (
                <button
                  key={form}
                  type="button"
                  onClick={({ currentTarget }) => {
                    currentTarget.closest('details')?.removeAttribute('open');
                    void save.start(form);
                  }}
                >
                  {form}
                </button>
              ))}
            </div>
          </details>
        </>
      }
    >
      <Problem error={verify.error ?? save.error ?? located.error} />
      {report && (
        <p role="status" class={`notice ${report.ok ? 'green' : 'red'}`}>
          {report.ok
            ? `Verified: ${count(report.events, 'event')}, as ${signedBy(report.recorder)}.`
            : `This session does not verify: ${oneLine(report.cause)}`}
        </p>
      )}
      <Player
        overview={overview}
        projector={projector}
        marks={marks}
        goTo={(located.isLoading ? null : located.data) ?? failed.data}
      />
    </Page>
  );
}

function signedBy(recorder: Recorder | undefined): string {
  if (!recorder) return `${isTeam ? 'the server' : 'this machine'}’s key signed them`;
  const { machine, key, cosigned } = recorder;
  return `${oneLine(machine)} signed them with the key ${key.slice(7, 15)}${cosigned ? ', and the server cosigned' : ''}`;
}

const FORMS: Record<string, { html?: boolean; payloads?: boolean }> = {
  'Signed bundle (.json)': {},
  'Report for people (.html)': { html: true },
  'Hashes only (.json)': { payloads: false },
};

/** Each trace of a session has a bundle of its own. */
async function saveAll(traces: string[], form: string): Promise<void> {
  for (const id of traces) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(await (await send('export', { id, ...FORMS[form] })).blob());
    link.download = `shadow-${id}.${FORMS[form]?.html ? 'html' : 'json'}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}
