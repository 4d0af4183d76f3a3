// Which hosts are attached, and whether their settings still hold what attach would write.
import { messageOf } from '../../error.ts';
import { followLinks } from '../../files.ts';
import { isInstalled, unrecorded } from './attach.ts';
import { readAttachments } from './attachments.ts';
import type { Change, HostSetup, Machine } from './contract.ts';
import type { Presence } from './editor.ts';
import { SettingsFile } from './settings-file.ts';

export interface FileAudit {
  file: string;
  purpose: Change['purpose'];
  state: Presence | 'unreadable';
  cause?: string;
}

export interface ScopeAudit {
  /** Null for user scope. */
  project: string | null;
  /** Null if the record of it is lost. */
  attachedAt: string | null;
  files: FileAudit[];
}

export interface HostAudit {
  name: string;
  title: string;
  installed: boolean;
  attached: ScopeAudit[];
}

/** `nearby` is a project to look in even without a record of it. */
export function auditHost(machine: Machine, host: HostSetup, nearby: string): HostAudit {
  const known = readAttachments(machine.shadowHome).list.filter((other) => other.host === host.name);
  const attached = [...known, ...unrecorded(machine, host, [undefined, nearby], known)].map(
    ({ project, at }) => {
      const changes = host.changes(machine, project);
      const files = [...new Set(changes.map(({ file }) => file))].flatMap((path) =>
        auditFile(
          machine,
          changes.filter(({ file }) => file === path),
        ),
      );
      return { project: project ?? null, attachedAt: at ?? null, files };
    },
  );
  return { name: host.name, title: host.title, installed: isInstalled(host, machine), attached };
}

/** One finding for each purpose that the file serves. */
function auditFile({ launchers }: Machine, changes: Change[]): FileAudit[] {
  const { file } = changes[0] as Change;
  return [...new Set(changes.map(({ purpose }) => purpose))].map((purpose) => {
    try {
      const settings = new SettingsFile(followLinks(file), launchers);
      const found = new Set(
        changes.filter((change) => change.purpose === purpose).map((change) => settings.presence(change)),
      );
      return { file, purpose, state: found.size === 1 ? ([...found][0] as Presence) : 'altered' };
    } catch (error) {
      return { file, purpose, state: 'unreadable', cause: messageOf(error) };
    }
  });
}
