import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { isInstalled, planAttach, planDetach } from '../../record/setup/attach.ts';
import { auditHost } from '../../record/setup/audit.ts';
import type { HostSetup, Machine } from '../../record/setup/contract.ts';
import { HOSTS, hostNamed } from '../../record/setup/hosts.ts';
import { projectRoot, thisMachine } from '../../record/setup/machine.ts';
import { carryOut, type SettingsPlan } from '../../record/setup/plan.ts';
import { installRuntime } from '../../record/setup/runtime.ts';
import { renewBriefingFiles } from '../memory/briefing-files.ts';
import { operation } from '../operation.ts';

const selection = z.strictObject({
  hosts: z._default(z.array(z.string()), []),
  /** A folder in the one project to act on. */
  project: z.optional(z.string()),
  dryRun: z._default(z.boolean(), false),
});

export const attach = operation(
  'Add hooks and the MCP server to the named hosts, or to every installed one.',
  selection,
  async ({ hosts: names, project: folder, dryRun }, context) => {
    const { home } = context;
    const machine = thisMachine(home);
    const project = folder && projectRoot(folder);
    const hosts = names.length > 0 ? named(names) : installed(machine);
    const makePlan = (): SettingsPlan => planAttach(machine, hosts, project);
    let plan = makePlan();
    if (!dryRun) {
      installRuntime(home);
      plan = carryOut(makePlan);
      await renewBriefingFiles(context, true);
    }
    const describe = ({ name, title, advice, transcripts }: HostSetup) => ({
      name,
      title,
      isAttached: plan.attached.some(({ host }) => host === name),
      advice: advice?.(machine, project) ?? [],
      transcripts: [transcripts?.(machine) ?? []].flat().find(existsSync) ?? null,
    });
    const { edits, warnings } = plan;
    return { dryRun, project: project ?? null, hosts: hosts.map(describe), edits, warnings };
  },
);

export const detach = operation(
  'Remove what attach added to the named hosts, or to all.',
  selection,
  ({ hosts: names, project: folder, dryRun }, { home }) => {
    const machine = thisMachine(home);
    const hosts = names.length > 0 ? named(names) : HOSTS;
    const nearby = projectRoot(folder ?? '.');
    const makePlan = (): SettingsPlan => planDetach(machine, hosts, folder && nearby, nearby);
    const { edits, warnings } = dryRun ? makePlan() : carryOut(makePlan);
    return { dryRun, edits, warnings };
  },
);

export const audit = operation(
  'List the hosts that are installed, and where each is attached.',
  z.strictObject({ projectDir: z.optional(z.string()) }),
  ({ projectDir = '.' }, { home }) => {
    const [machine, nearby] = [thisMachine(home), projectRoot(projectDir)];
    return HOSTS.map((host) => auditHost(machine, host, nearby));
  },
);

const named = (names: string[]): HostSetup[] => [...new Set(names.map(hostNamed))];

function installed(machine: Machine): HostSetup[] {
  const hosts = HOSTS.filter((host) => isInstalled(host, machine));
  if (hosts.length > 0) return hosts;
  const hint = `name one: shadow attach ${HOSTS.map(({ name }) => name).join('|')}`;
  throw new ShadowError('NOT_FOUND', `no AI host has its settings in ${machine.userHome}`, hint);
}
