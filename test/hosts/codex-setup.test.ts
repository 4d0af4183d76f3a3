import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseToml } from '../../src/record/hosts/codex/review.ts';
import { reviewCodexHooks } from './support/codex.ts';
import { filesUnder, userWith } from './support/end-to-end.ts';

const [CONFIG, HOOKS] = ['.codex/config.toml', '.codex/hooks.json'];
const MINE = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo mine' }] };

test.each([
  '# Mine\nmodel = "gpt-5.5"  # aligned\n\n[mcp_servers.other]\ncommand = "x"\n',
  '\uFEFFmodel = "gpt-5.5"\r\n[features]\r\nplugins = false',
  '',
])('attach appends, twice as once, trusts nothing, and detach restores %j', (config) => {
  const user = userWith({ [CONFIG]: config, [HOOKS]: JSON.stringify({ hooks: { PreToolUse: [MINE] } }) });
  const files = () => filesUnder(join(user.folder, '.codex'));
  const before = files();
  expect(user.run('attach', 'codex').stdout).toContain('/hooks');
  const attached = files();
  user.json('attach', 'codex');
  expect(files()).toEqual(attached);

  const { hooks } = JSON.parse(user.read(HOOKS));
  expect(hooks.PreToolUse).toMatchObject([MINE, { hooks: [{ timeout: 5 }] }]);
  const waitedFor = Object.keys(hooks).filter((event) => !hooks[event].at(-1).hooks[0].async);
  expect(waitedFor).toEqual(['PreToolUse', 'SessionStart', 'SubagentStart', 'SessionEnd']);
  expect(user.read(CONFIG).startsWith(config)).toBe(true);
  expect(user.read(CONFIG)).not.toContain('trusted_hash');
  user.json('detach', 'codex');
  expect(files()).toEqual(before);
});

test('detach takes what was added to our server with it, and leaves what follows', () => {
  const user = userWith({ [CONFIG]: '[tui]\ntheme = "dark"\n' });
  user.json('attach', 'codex');
  const ours =
    '# Slow\nenv_vars = [\n  "A",\n]\n\n[mcp_servers.shadow.tools.why]\napproval_mode = "approve"\n';
  appendFileSync(join(user.folder, CONFIG), `${ours}\n# Mine\n[features]\nplugins = false\n`);
  user.json('detach', 'codex');
  expect(parseToml(user.read(CONFIG))).toEqual({ tui: { theme: 'dark' }, features: { plugins: false } });
  expect(user.read(CONFIG)).toContain('# Mine');
});

test("someone else's server of our name is left alone", () => {
  const config = '[mcp_servers.shadow]\ncommand = "theirs"\n';
  const user = userWith({ [CONFIG]: config });
  user.json('attach', 'codex');
  expect(user.read(CONFIG)).toBe(config);
});

test('servers in an inline table are named as the reason that ours cannot be added', () => {
  const user = userWith({ [CONFIG]: 'mcp_servers = { docs = { command = "docs" } }\n' });
  expect(user.run('attach', 'codex').stderr).toContain('is written inline');
});

test('a broken config.toml is refused by its line, which is not quoted, and nothing is written', () => {
  const config = 'model = "a"\nkey = "private words" x\n';
  const user = userWith({ [CONFIG]: config });
  const { status, stderr } = user.run('attach', 'codex');
  expect([status > 0, /line 2/.test(stderr), /private words/.test(stderr)]).toEqual([true, true, false]);
  expect(filesUnder(join(user.folder, '.codex'))).toEqual({ 'config.toml': config });
});

test('doctor says when hooks are unreviewed, and again once one has moved', () => {
  const user = userWith();
  const review = () =>
    JSON.parse(user.run('doctor', '--json').stdout).checks.find(({ name }) => name === 'Codex review');
  user.json('attach', 'codex');
  expect(review()).toMatchObject({ status: 'failed', detail: expect.stringContaining('all of them') });
  reviewCodexHooks(user.folder);
  expect(review().status).toBe('ok');

  const settings = JSON.parse(user.read(HOOKS));
  settings.hooks.PreToolUse.unshift(MINE);
  writeFileSync(join(user.folder, HOOKS), JSON.stringify(settings));
  expect(review()).toMatchObject({ status: 'failed', detail: expect.stringMatching(/: PreToolUse$/) });
});
