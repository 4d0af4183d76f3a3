import { chmodSync, existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { claudeCode } from '../../src/record/hosts/claude-code/setup.ts';
import { planAttach } from '../../src/record/setup/attach.ts';
import { carryOut } from '../../src/record/setup/plan.ts';
import { SettingsFile } from '../../src/record/setup/settings-file.ts';
import { scratch } from '../support/needs.ts';
import { attach, detach, newMachine, read, snapshot, write } from './support.ts';

const MINE = { matcher: 'compact', hooks: [{ type: 'command', command: 'echo mine' }] };

function withSettings(content) {
  const machine = newMachine();
  return { machine, file: write(join(machine.userHome, '.claude/settings.json'), content) };
}

const hostOf = (changes) => ({ name: 'test', title: 'Test', traces: () => [], changes });

/** Writes `value` with a gap from `gaps` between any two tokens. */
function spell(value, gaps, hasTrailingCommas) {
  let used = 0;
  const gap = () => gaps[used++ % gaps.length];
  const list = (items) => items.join(',') + (hasTrailingCommas && items.length > 0 ? ',' : '') + gap();
  const bare = (node) => {
    if (Array.isArray(node)) return `[${list(node.map(spaced))}]`;
    if (typeof node !== 'object' || node === null) return JSON.stringify(node);
    return `{${list(Object.entries(node).map(([name, member]) => `${spaced(name)}:${spaced(member)}`))}}`;
  };
  const spaced = (node) => gap() + bare(node) + gap();
  return value === undefined ? gap() : spaced(value);
}

test('any settings, however spelt, keep their values and then get every byte back', () => {
  const machine = newMachine();
  const file = join(machine.userHome, 'absent.json');
  const optional = (members) => fc.record(members, { requiredKeys: [] });
  const entries = fc.array(fc.constantFrom(MINE, {}, '//', 1), { maxLength: 2 });
  const hooks = optional({ Stop: entries, PreToolUse: entries, Other: entries });
  const settings = optional({
    env: fc.jsonValue({ maxDepth: 1 }),
    version: fc.constant(2),
    hooks,
    mcpServers: optional({ a: fc.constant({}) }),
  });
  const spaces = ['', '', ' ', '\n', '\r\n\t', '\n\n    '];
  const comments = ['/* , // */', ' // a, b \n', '//\r\n'];
  const spelling = fc
    .boolean()
    .chain((isJsonc) =>
      fc.tuple(
        fc.constant(isJsonc),
        fc.array(fc.constantFrom(...spaces, ...(isJsonc ? comments : [])), { minLength: 1 }),
        fc.boolean(),
        fc.boolean(),
      ),
    );
  const declared = claudeCode.changes(machine).slice(-8);
  const order = fc.shuffledSubarray([...declared.keys()], { minLength: declared.length });

  fc.assert(
    fc.property(
      fc.option(settings, { nil: undefined }),
      spelling,
      order,
      (value, [allowsComments, gaps, commas, bom], removals) => {
        const changes = declared.map((change) => ({ ...change, allowsComments, requires: { version: 1 } }));
        const original = (bom ? '\uFEFF' : '') + spell(value, gaps, allowsComments && commas);
        const edited = new SettingsFile(write(file, original), machine.launchers);
        for (const change of changes) edited.add(change);

        const valueIn = (text) => (allowsComments ? parse : JSON.parse)(text.replace(/^\uFEFF/, ''));
        const expected = { version: 1, hooks: {}, ...(value && valueIn(original)) };
        for (const {
          kind,
          path: [outer, inner],
          value: ours,
        } of changes) {
          expected[outer] = {
            ...expected[outer],
            [inner]: kind === 'entry' ? [...(expected[outer][inner] ?? []), ours] : ours,
          };
        }
        expect(valueIn(edited.text)).toEqual(expected);
        for (const nth of removals) edited.remove(changes[nth]);
        expect(edited.text).toBe(original);
      },
    ),
    { numRuns: 200 },
  );
});

test('what is added follows the indentation and line endings of the file', () => {
  const pretty = (value) => `${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}\r\n`;
  for (const format of [pretty, JSON.stringify]) {
    const { machine, file } = withSettings(format({ hooks: { SessionStart: [MINE], Stop: [] } }));
    attach(machine, claudeCode);
    expect(read(file)).toBe(format(JSON.parse(read(file))));
  }
});

test('detach keeps what was changed in between, even inside our group', () => {
  const { machine, file } = withSettings('{"model":"a"}');
  attach(machine, claudeCode);
  const settings = { ...JSON.parse(read(file)), model: 'b' };
  settings.hooks.Stop.push(MINE);
  settings.hooks.PreToolUse[0].hooks.unshift(...MINE.hooks);
  settings.hooks.SessionEnd[0].hooks[0].timeout = 60;
  write(file, JSON.stringify(settings, null, 4));
  detach(machine, claudeCode);
  expect(read(file)).toBe(
    JSON.stringify({ model: 'b', hooks: { PreToolUse: [{ hooks: MINE.hooks }], Stop: [MINE] } }, null, 4),
  );
});

test('attach repairs an altered entry in its place, and drops a repeated one', () => {
  const { machine, file } = withSettings('{}');
  attach(machine, claudeCode);
  const whole = JSON.parse(read(file));
  whole.hooks.PreToolUse.push(MINE);
  const damaged = structuredClone(whole);
  damaged.hooks.PreToolUse[0].hooks[0].timeout = 5000;
  damaged.hooks.Stop.push(damaged.hooks.Stop[0]);
  write(file, JSON.stringify(damaged));
  attach(machine, claudeCode);
  expect(JSON.parse(read(file))).toEqual(whole);
});

test.each([
  ['{\n  // mine\n}', 'line 2: a comment'],
  ['{\n  "a": 1,\n}', 'line 2: a trailing comma'],
  ['{\n\n  "a": "secret', 'line 3: not JSON'],
  ['{"permissions":{"allow":[\n"Read",\n]}}', 'line 2: a trailing comma'],
  ['[]', 'line 1: the file must be a JSON object'],
  ['{"hooks":\n{"Stop":{}}}', 'line 2: "hooks.Stop" must be a JSON array'],
  ['{"hooks":null}', 'line 1: "hooks" must be a JSON object'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'it is not saved as UTF-8'],
  ['['.repeat(100_000), 'it is nested too deeply'],
])('refuses bad settings with the cause, and writes no file at all: %#', (content, cause) => {
  const { machine, file } = withSettings(content);
  const first = hostOf(() => [
    { kind: 'file', purpose: 'hooks', file: join(machine.userHome, 'a'), text: 'a' },
  ]);
  const before = snapshot(machine.userHome);
  expect(() => carryOut(() => planAttach(machine, [first, claudeCode]))).toThrow(`${file}: ${cause}`);
  expect(snapshot(machine.userHome)).toEqual(before);
  expect(existsSync(machine.shadowHome)).toBe(false);
});

test('links and modes stay, even a link to a file that is not there yet', () => {
  const machine = newMachine();
  const at = (name) => join(machine.userHome, name);
  chmodSync(write(at('dotfiles/settings.json'), '{}'), 0o666);
  mkdirSync(at('.claude'));
  symlinkSync('../dotfiles/settings.json', at('.claude/settings.json'));
  symlinkSync('dotfiles/state.json', at('.claude.json'));
  const before = snapshot(machine.userHome);
  attach(machine, claudeCode);
  expect(statSync(at('dotfiles/settings.json')).mode & 0o777).toBe(0o666);
  expect(read(at('dotfiles/settings.json')) + read(at('dotfiles/state.json'))).toMatch(
    /PreToolUse.*mcpServers/s,
  );
  detach(machine, claudeCode);
  expect(snapshot(machine.userHome)).toEqual(before);
});

test("someone else's server named shadow is neither replaced nor removed", () => {
  const machine = newMachine();
  const theirs = '{"mcpServers":{"shadow":{"command":"other"}}}';
  const file = write(join(machine.userHome, '.claude.json'), theirs);
  expect(attach(machine, claudeCode).warnings).toEqual([expect.stringContaining('"mcpServers.shadow"')]);
  detach(machine, claudeCode);
  expect(read(file)).toBe(theirs);
});

test('a rewrite by the host between reading and writing is not lost', () => {
  const machine = newMachine();
  const file = write(join(machine.userHome, '.claude.json'), '{"starts":1}');
  const rewrites = ['{"starts":2}'];
  carryOut(() => {
    const plan = planAttach(machine, [claudeCode]);
    for (const text of rewrites.splice(0)) write(file, text);
    return plan;
  });
  expect(JSON.parse(read(file))).toMatchObject({ starts: 2, mcpServers: { shadow: {} } });
  detach(machine, claudeCode);
  expect(snapshot(machine.userHome)).toMatchObject([{ name: '.claude.json', bytes: '{"starts":2}' }]);
});

test('scopes that share a file can leave it in the order they came', () => {
  const [machine, first, second] = [newMachine(), scratch(), scratch()];
  const file = write(join(machine.userHome, '.claude.json'), '{ "projects": { } }');
  for (const project of [first, second, undefined]) attach(machine, claudeCode, project);
  detach(machine, claudeCode, first);
  expect(Object.keys(JSON.parse(read(file)).projects)).toEqual([second]);
  detach(machine, claudeCode);
  expect([read(file), snapshot(first), snapshot(second)]).toEqual(['{ "projects": { } }', [], []]);
});

test('a host that would run both scopes is attached in only one', () => {
  const [machine, project] = [newMachine(), scratch()];
  const host = hostOf(({ userHome }, folder = userHome) => [
    { kind: 'file', purpose: 'hooks', file: join(folder, 'a/b'), text: 'c' },
  ]);
  attach(machine, host, project);
  expect(attach(machine, host).edits.map(({ action }) => action)).toEqual(['delete', 'create']);
  expect(attach(machine, host, project).warnings).toEqual([expect.stringContaining('every project already')]);
  expect(snapshot(project)).toEqual([]);
});

test('a newer version replaces what an older one wrote', () => {
  const machine = newMachine();
  const [block, own] = [write(join(machine.userHome, 'a.toml'), 'a = 1\n'), join(machine.userHome, 'b')];
  const version = (text) =>
    hostOf(() => [
      { kind: 'block', purpose: 'mcp', file: block, lines: [text] },
      { kind: 'file', purpose: 'hooks', file: own, text, isExecutable: true },
    ]);
  attach(machine, version('[old]'));
  attach(machine, version('[new]'));
  expect(read(block)).toMatch(/^a = 1\n#.*\n\[new\]\n$/);
  expect([read(own), statSync(own).mode & 0o777]).toEqual(['[new]', 0o700]);
});
