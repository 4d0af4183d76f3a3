import type { VNode } from 'preact';
import { Facts } from '../../../text/facts.tsx';
import { count, oneLine } from '../../../text/format.ts';
import { useAbout } from '../../shell/about.ts';
import { run } from '../../shell/api.ts';
import { useAction, useOperation } from '../../shell/use-operation.ts';
import { Browser } from '../../ui/browser.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { CopyButton, Empty, Loaded, Problem } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';

const TONES = { ok: 'green', warning: 'amber', failed: 'red' };

export function Settings(): VNode {
  return (
    <Page title="Settings">
      <div class="columns">
        <div class="stack">
          <Recording />
          <Tokens />
          <Browser />
        </div>
        <div class="stack">
          <Ledger />
          <Doctor />
        </div>
      </div>
    </Page>
  );
}

function Recording(): VNode {
  const asked = useOperation('recording', {});
  const set = useAction((name: 'pause' | 'resume', projectDir?: string) =>
    run(name, { projectDir }).then(asked.reload),
  );
  const isPaused = asked.data?.paused.some(({ project }) => project === null);
  return (
    <Card
      title="Recording"
      about="What happens during a pause is never imported."
      actions={
        <button
          type="button"
          disabled={!asked.data || set.isBusy}
          onClick={() => set.start(isPaused ? 'resume' : 'pause')}
        >
          {isPaused ? 'Resume recording' : 'Pause recording'}
        </button>
      }
    >
      <Problem error={set.error} />
      <Loaded asked={asked}>
        {({ guard, hashesOnly, patterns, paused }) => (
          <Facts
            facts={{
              State: (
                <span class={`badge ${isPaused ? 'amber' : 'green'}`}>{isPaused ? 'Paused' : 'On'}</span>
              ),
              'Paused in':
                paused.some(({ project }) => project) &&
                paused.map(
                  ({ project }) =>
                    project && (
                      <div key={project}>
                        <code>{oneLine(project)}</code>{' '}
                        <button type="button" class="link" onClick={() => set.start('resume', project)}>
                          Resume
                        </button>
                      </div>
                    ),
                ),
              Keeps: hashesOnly ? 'Only hashes' : 'Text, with secrets removed',
              Redaction: `Built-in rules${patterns > 0 ? `, and ${count(patterns, 'pattern')} of yours` : ''}`,
              Guard: guard === 'strict' ? 'Strict: denies every high risk' : 'Denies only the catastrophic',
            }}
          />
        )}
      </Loaded>
      <p class="quiet small">
        The last three are set in <code>config.json</code>, in the ledger’s folder.
      </p>
    </Card>
  );
}

function Tokens(): VNode {
  const tokens = useOperation('listTokens', {}, ['token']);
  const revoke = useAction(
    async (id: string) => confirm(`Revoke the token ${id} for good?`) && run('revokeToken', { id }),
  );
  return (
    <Card title="Tokens" about="For programs that call the server. None can act as a person.">
      <Problem error={revoke.error} />
      <Loaded asked={tokens}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="No token has been made" command="shadow token create my-agent" />
          ) : (
            <ul class="rows">
              {all.map(({ id, name, scopes, createdAt, revokedAt }) => (
                <li key={id}>
                  <div class="grow">
                    <span class="clip">{oneLine(name ?? id)}</span>
                    <span class="quiet small">
                      {scopes.join(', ')} · made <Ago at={createdAt} />
                    </span>
                  </div>
                  {revokedAt ? (
                    <span class="badge">Revoked</span>
                  ) : (
                    <button type="button" onClick={() => revoke.start(id)}>
                      Revoke
                    </button>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function Ledger(): VNode {
  const { home, root, version } = useAbout();
  const key = useOperation('showKey', {}).data;
  return (
    <Card
      title="Ledger"
      about="The public key verifies what you export."
      actions={key && <CopyButton text={key.pem} label="Copy the public key" />}
    >
      <Facts
        facts={{
          Folder: <code>{oneLine(home)}</code>,
          'Started in': <code>{oneLine(root)}</code>,
          Key: key && <code>{key.fingerprint}</code>,
          Version: version,
        }}
      />
    </Card>
  );
}

function Doctor(): VNode {
  const doctor = useAction(() => run('doctor', {}));
  return (
    <Card
      title="Checks"
      about="Whether recording works, and what to do where it does not."
      actions={
        <button type="button" disabled={doctor.isBusy} onClick={doctor.start}>
          {doctor.isBusy ? 'Checking…' : 'Run the checks'}
        </button>
      }
    >
      <Problem error={doctor.error} />
      {doctor.result && (
        <ul class="rows">
          {doctor.result.checks.map((check, i) => (
            <li key={i}>
              <div class="grow">
                {oneLine(check.name)}
                <p class="quiet small">
                  {oneLine(check.detail)}
                  {check.status !== 'ok' && `. Next: ${oneLine(check.next)}`}
                </p>
              </div>
              <span class={`badge ${TONES[check.status]}`}>{check.status}</span>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
