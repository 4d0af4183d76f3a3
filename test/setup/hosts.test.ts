// What must hold of every host in the table.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../src/record/setup/attach.ts';
import { auditHost } from '../../src/record/setup/audit.ts';
import { HOSTS, hostNamed } from '../../src/record/setup/hosts.ts';
import { Launchers } from '../../src/record/setup/launchers.ts';
import { scratch } from '../support/needs.ts';
import { ROOT } from '../support/shadow.ts';
import { attach, detach, newMachine, read, snapshot, write } from './support.ts';

const USERS_OWN = {
  entry: '\uFEFF{\r\n\t"theirs": "not-to-be-copied"\r\n}',
  member: '{"theirs":"not-to-be-copied"}',
  block: '# not-to-be-copied\r\n# theirs',
};

describe.each(HOSTS)('$name', (host) => {
  test('is installed once one of its traces exists', () => {
    const machine = newMachine();
    expect(isInstalled(host, machine)).toBe(false);
    mkdirSync(host.traces(machine)[0], { recursive: true });
    expect(isInstalled(host, machine)).toBe(true);
  });

  test('is not taken for a project as well when audited from the home folder', () => {
    const machine = newMachine();
    attach(machine, host);
    expect(auditHost(machine, host, machine.userHome).attached.filter(({ project }) => project)).toEqual([]);
  });

  test('has a row in the host table', () => {
    expect(read(`${ROOT}/docs/hosts.md`)).toContain(`| \`${host.name}\` `);
  });

  const scopes = ['user', 'project'].filter(
    (scope) => host.changes(newMachine(), scope === 'project' ? scratch() : undefined).length > 0,
  );
  describe.each(scopes)('in %s scope', (scope) => {
    function setUp() {
      const [machine, folder] = [newMachine(), scratch()];
      execFileSync('git', ['init', '--quiet', '--template=', folder]);
      const project = scope === 'project' ? folder : undefined;
      const everything = () => [snapshot(machine.userHome), snapshot(folder)];
      return { machine, folder, project, everything, changes: host.changes(machine, project) };
    }

    test.each(['absent', "the user's own"])(
      'attaches once and detaches exactly, when files are %s',
      (start) => {
        const { machine, folder, project, everything, changes } = setUp();
        const shared = changes.filter(({ kind }) => kind !== 'file' && start !== 'absent');
        for (const { file, kind } of shared) write(file, USERS_OWN[kind]);
        const before = everything();

        expect(attach(machine, host, project).warnings).toEqual([]);
        const [{ files }] = auditHost(machine, host, folder).attached;
        expect(new Set(files.map(({ state }) => state))).toEqual(new Set(['whole']));
        expect(JSON.stringify(snapshot(machine.shadowHome))).not.toContain('not-to-be-copied');
        expect(attach(machine, host, project).edits).toEqual([]);

        expect(detach(machine, host).warnings).toEqual([]);
        expect(everything()).toEqual(before);
        expect(auditHost(machine, host, folder).attached).toEqual([]);
      },
    );

    test('is found and detached after SHADOW_HOME is deleted', () => {
      const { machine, folder, project } = setUp();
      attach(machine, host, project);
      rmSync(machine.shadowHome, { recursive: true });
      expect(auditHost(machine, host, folder).attached).toMatchObject([{ attachedAt: null }]);
      detach(machine, host, project);
      expect(auditHost(machine, host, folder).attached).toEqual([]);
    });

    test.runIf(
      hookCommands(host.changes(newMachine(), scope === 'project' ? scratch() : undefined)).length > 0,
    )('has hook commands that reach the launcher, and pass silently without it', () => {
      const { machine, changes } = setUp();
      const run = (command) => spawnSync('sh', ['-c', command], { encoding: 'utf8' });
      const commands = hookCommands(changes);
      for (const command of commands) expect(run(command)).toMatchObject({ status: 0, stderr: '' });
      write(machine.launchers.hook, '#!/bin/sh\necho "$1"\n', 0o700);
      for (const command of commands) expect(run(command).stdout).toBe(`${host.name}\n`);
    });
  });
});

function hookCommands(changes) {
  const entries = changes.filter(({ kind, purpose }) => kind === 'entry' && purpose === 'hooks');
  const hooks = entries.flatMap(({ value }) => value.hooks ?? value);
  return [...new Set(hooks.map(({ command, bash }) => bash ?? command))];
}

test('on Windows the MCP entry starts a program, and is still known as ours', () => {
  const machine = { ...newMachine(), platform: 'win32' };
  machine.launchers = new Launchers(machine.shadowHome, 'win32');
  const desktop = HOSTS.find(({ name }) => name === 'claude-desktop');
  attach(machine, desktop);
  const [{ file }] = desktop.changes(machine);
  expect(JSON.parse(read(file)).mcpServers.shadow).toEqual({
    command: 'cmd',
    args: ['/d', '/c', 'call', expect.stringMatching(/shadow\.cmd$/), 'mcp'],
  });
  expect(machine.launchers.areCalledBy(read(file))).toBe(true);
});

test.each([
  [
    'kilo-code',
    '.config/kilo/kilo.jsonc',
    (command) => ({ mcp: { shadow: { type: 'local', command: [command, 'mcp'] } } }),
  ],
  [
    'roo-code',
    '.config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json',
    (command) => ({ mcpServers: { shadow: { command, args: ['mcp'] } } }),
  ],
])('%s gets the server in the file and the shape that it documents', (name, file, settings) => {
  const machine = { ...newMachine(), platform: 'linux' };
  attach(machine, hostNamed(name));
  expect(JSON.parse(read(`${machine.userHome}/${file}`))).toEqual(settings(machine.launchers.mcp.command));
});

test("this machine's paths go in no file that Git tracks", () => {
  const project = scratch();
  write(`${project}/.cursor/mcp.json`, '{}');
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
  ])
    execFileSync('git', args, { cwd: project });
  const { warnings } = attach(
    newMachine(),
    HOSTS.find(({ name }) => name === 'cursor'),
    project,
  );
  expect([read(`${project}/.cursor/mcp.json`), ...warnings]).toEqual([
    '{}',
    expect.stringContaining('Git tracks .cursor/mcp.json'),
  ]);
});
