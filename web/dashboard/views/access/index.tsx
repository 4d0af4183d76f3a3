// What this browser may see on a team's server, and for an admin everyone's tokens.
import type { VNode } from 'preact';
import type { TeamAbout } from '../../../../src/operations/overview/server.ts';
import type { Holder, Role, TeamToken } from '../../../../src/team/tokens.ts';
import { Facts } from '../../../text/facts.tsx';
import { oneLine } from '../../../text/format.ts';
import { useAbout } from '../../shell/about.ts';
import { run } from '../../shell/api.ts';
import { useAction, useOperation } from '../../shell/use-operation.ts';
import { Browser } from '../../ui/browser.tsx';
import { Field, Form, type Values } from '../../ui/form.tsx';
import { Card, Page } from '../../ui/page.tsx';
import { Command, Loaded, Problem } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';

const projectsOf = ({ projects }: Holder): string => oneLine(projects?.join(', ') ?? 'all projects');
const listOf = (text?: string): string[] | undefined => text?.split(/[\s,]+/).filter(Boolean);

export function Access(): VNode {
  const { holder, key, version } = useAbout<TeamAbout>();
  return (
    <Page title="Access">
      <div class="columns">
        <Card title="Signed in" about="For twelve hours, or until the token is revoked or expires.">
          <Facts
            facts={{
              Token: oneLine(holder.name ?? holder.id),
              Roles: holder.roles.join(', '),
              Sees: projectsOf(holder),
              'Server’s key': <code>{key}</code>,
              Version: version,
            }}
          />
        </Card>
        <Browser />
      </div>
      {holder.roles.includes('admin') && <Tokens />}
    </Page>
  );
}

function Tokens(): VNode {
  const tokens = useOperation('listTeamTokens', {});
  const projects = useOperation('origins', {}).data?.projects ?? [];
  const revoke = useAction(async ({ id, name }: TeamToken) => {
    if (confirm(`Revoke the token ${name ?? id} for good?`))
      await run('revokeTeamToken', { id }).then(tokens.reload);
  });
  const create = ({ name, roles, projects, expires }: Values): Promise<{ token: string }> =>
    run('createTeamToken', {
      name,
      roles: listOf(roles) as Role[],
      projects: listOf(projects),
      expires,
    }).finally(tokens.reload);
  const shown = ({ token }: { token: string }): VNode => (
    <>
      <p class="small">Copy it now. It is not shown again.</p>
      <Command>{token}</Command>
    </>
  );
  return (
    <div class="columns">
      <Card title="Tokens">
        <Problem error={revoke.error} />
        <Loaded asked={tokens}>
          {(all) => (
            <ul class="rows">
              {all.toReversed().map((token) => (
                <li key={token.id}>
                  <div class="grow">
                    <span class="clip">{oneLine(token.name ?? token.id)}</span>
                    <span class="clip quiet small" title={projectsOf(token)}>
                      {token.roles.join(', ')} · until {token.expiresAt.slice(0, 10)} · {projectsOf(token)}
                    </span>
                  </div>
                  {token.revokedAt || Date.parse(token.expiresAt) < Date.now() ? (
                    <span class="badge">
                      {token.revokedAt ? 'Revoked' : 'Expired'}{' '}
                      <Ago at={token.revokedAt ?? token.expiresAt} />
                    </span>
                  ) : (
                    <button type="button" onClick={() => revoke.start(token)}>
                      Revoke
                    </button>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </Card>
      <Card title="A new token">
        <Form verb="Make the token" act={create} outcome={shown}>
          <Field name="name" label="Name" required />
          <Field
            name="roles"
            label="Roles"
            initial="write"
            hint="Any of write, read and admin. A machine needs write."
          />
          <Field
            name="projects"
            suggestions={projects.map(({ id }) => id)}
            label="Projects"
            hint="Their ids, with commas between. Leave it empty for all."
          />
          <Field name="expires" label="Expires" initial="90d" hint="A span, or a day." />
        </Form>
      </Card>
    </div>
  );
}
