// The installed package on each version of Node, whose built-in SQLite may take the place of the pinned one.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { unpack } from '../stored/archive.ts';
import { scratch } from '../support/needs.ts';
import { INSTALL_MS, SOURCES } from '../support/package.ts';

const nodes = process.env.SHADOW_TEST_NODES?.split(delimiter).filter(Boolean) ?? [];
if (nodes.length === 0) test.skip('other versions of Node (set SHADOW_TEST_NODES)');

// An install takes a minute, so the sources take turns.
describe.each(nodes.map((node, nth) => [node, Object.keys(SOURCES)[nth % 2]]))(
  'on %s, from %s',
  (node, source) => {
    const [folder, prefix] = [scratch(), join(scratch(), 'a spaced name')];
    // The tests' own PATH has no compiler.
    const PATH = [join(prefix, 'node_modules/.bin'), dirname(node), process.env.PATH].join(delimiter);
    const run = (program, args, { home = folder, ...options } = {}) => {
      const env = { ...process.env, PATH, HOME: home };
      const { status, stdout, stderr } = spawnSync(program, args, {
        cwd: folder,
        env,
        encoding: 'utf8',
        ...options,
      });
      expect(status, stdout + stderr).toBe(0);
      return { stdout, stderr };
    };
    const shadow = (...args) => {
      const { stdout, stderr } = run('shadow', [...args, '--json']);
      expect(stderr).not.toMatch(/Warning/);
      return JSON.parse(stdout);
    };

    beforeAll(async () => {
      const spec = await SOURCES[source]();
      run('npm', ['install', '--prefix', prefix, '--no-audit', spec], { home: process.env.HOME });
      unpack('home-1.tar.gz', folder);
    }, INSTALL_MS);

    test('opens a released home, records through the hook, and exports what verifies', () => {
      const before = JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8'));
      shadow('reindex');
      expect([shadow('sessions'), shadow('search', 'round')]).toMatchObject([before.sessions, before.hits]);

      shadow('attach', 'claude-code', '--yes');
      const payload = {
        hook_event_name: 'UserPromptSubmit',
        session_id: 'new',
        prompt: 'Go on.',
        cwd: folder,
      };
      run(join(folder, '.shadow/bin/shadow-hook'), ['claude-code'], { input: JSON.stringify(payload) });
      shadow('export', 'new', '-o', 'new.json');
      expect(shadow('verify', 'new.json', '--public-key', 'exports/signer.pem').ok).toBe(true);
      expect([shadow('verify').ok, shadow('credit', 'verify').ok]).toEqual([true, true]);
    });

    test('its library is loaded by import', () => {
      const program = join(prefix, 'check.mjs');
      writeFileSync(
        program,
        `import { openShadow } from 'shadow-ledger';
        const shadow = await openShadow();
        console.log((await shadow.recall({ query: 'whole cents', projectDir: 'storefront' }))[0].content);
        await shadow.close();`,
      );
      expect(run('node', [program])).toEqual({ stdout: expect.stringContaining('whole cents'), stderr: '' });
    });
  },
);
