// Plans an `attach` or a `detach`: which hosts, in which scopes.
import { existsSync } from 'node:fs';
import { followLinks } from '../../files.ts';
import { type Attachment, isSameScope } from './attachments.ts';
import { trackedAmong } from './common-changes.ts';
import type { Change, HostSetup, Machine } from './contract.ts';
import { placeOf, SettingsPlan } from './plan.ts';
import { SettingsFile } from './settings-file.ts';

export const isInstalled = (host: HostSetup, machine: Machine): boolean =>
  host.traces(machine).some((path) => existsSync(path));

export function planAttach(machine: Machine, hosts: HostSetup[], project?: string): SettingsPlan {
  const plan = new SettingsPlan(machine);
  for (const host of hosts) {
    const changes = host.changes(machine, project);
    const rivals = host.mergesScopes
      ? []
      : plan.attached.filter((other) => other.host === host.name && !other.project !== !project);
    const tracked = project && trackedAmong(changes, project);
    if (tracked) {
      plan.warnings.push(
        `${host.title} is not attached: Git tracks ${tracked}, which would get this machine's paths. Attach without --project, or stop tracking it`,
      );
    } else if (changes.length === 0) {
      plan.warnings.push(
        `${host.title} has no settings for ${project ? 'one project' : 'the user'} that Shadow can change`,
      );
      if (!project) plan.warnings.push(...(host.advice?.(machine) ?? []));
    } else if (project && rivals.length > 0) {
      plan.warnings.push(`${host.title} is attached for every project already, which covers this one`);
    } else {
      for (const rival of rivals) plan.detach(rival);
      plan.attach({ host: host.name, project, changes });
    }
  }
  plan.check();
  return plan;
}

/** Without `project`, every scope. Entries in `nearby` or the user's settings go even if their record is lost. */
export function planDetach(
  machine: Machine,
  hosts: HostSetup[],
  project?: string,
  nearby = project,
): SettingsPlan {
  const plan = new SettingsPlan(machine);
  for (const host of hosts) {
    const known = plan.attached.filter(
      (other) => other.host === host.name && (!project || other.project === project),
    );
    const scopes = project ? [project] : [undefined, ...(nearby ? [nearby] : [])];
    for (const attachment of [...known, ...unrecorded(machine, host, scopes, known)]) plan.detach(attachment);
  }
  for (const file of plan.leftovers()) {
    plan.warnings.push(`${file} still calls Shadow in a way that attach did not write; remove that by hand`);
  }
  plan.check();
  return plan;
}

/** Scopes whose files name our launchers although we have no record of them, as after SHADOW_HOME is deleted. */
export function unrecorded(
  machine: Machine,
  host: HostSetup,
  scopes: (string | undefined)[],
  known: Attachment[],
): Attachment[] {
  // In the home folder, a project's files can be the user's own.
  const users = new Set(host.changes(machine).map(placeOf));
  const changesIn = (project?: string): Change[] =>
    host.changes(machine, project).filter((change) => !project || !users.has(placeOf(change)));
  return scopes
    .map((project) => ({ host: host.name, project, changes: changesIn(project) }))
    .filter((scope) => !known.some((other) => isSameScope(other, scope)))
    .filter(({ changes }) => changes.some((change) => isPresent(machine, change)));
}

function isPresent({ launchers }: Machine, change: Change): boolean {
  try {
    const presence = new SettingsFile(followLinks(change.file), launchers).presence(change);
    return change.purpose !== 'git ignore' && (presence === 'whole' || presence === 'altered');
  } catch {
    // A file that we cannot read and have no record of is none of our business.
    return false;
  }
}
