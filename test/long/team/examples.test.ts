// Runs the `sh` examples of the team's two pages, with a database and a server on loopback for those that they name.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { postgresBin } from '../../support/postgres.ts';
import { CLI, ROOT } from '../../support/shadow.ts';
import { newDeveloper } from '../../sync/support.ts';
import { describeTeam } from '../../team/support.ts';

/** Each line must exit 0, and a server is left running. `real` gives what stands for each of the page's placeholders. */
async function runExamples(page, user, real) {
  writeFileSync(join(user.projectAt('bin'), 'shadow'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, {
    mode: 0o755,
  });
  const env = { ...user.env, PATH: [user.projectAt('bin'), postgresBin, user.env.PATH].join(delimiter) };
  const options = { env, cwd: user.folder, encoding: 'utf8' } as const;
  const blocks = readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/^```sh\n(.*?)\n```/gms);
  let [exported, output] = ['', ''];
  for (const shown of [...blocks].flatMap(([, code]) => code.split('\n'))) {
    const line = Object.entries(real).reduce((text, [ours, value]) => text.replace(ours, value), shown);
    expect(line, 'an example may reach only what this test started').not.toMatch(
      /:\/\/(?!(\w+:\w+@)?127\.0\.0\.1)|0\.0\.0\.0/,
    );
    if (line.startsWith('export ')) exported += `${line}\n`;
    else if (line.startsWith('shadow serve')) {
      const server = spawn('sh', ['-c', `${exported}exec ${line}`], options);
      onTestFinished(() => void server.kill());
      output += await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    } else output += execFileSync('sh', ['-c', `exec 2>&1\n${exported}${line}`], options);
  }
  return output;
}

describeTeam(
  'the examples',
  (team) => {
    test('of docs/team.md run', async () => {
      const operator = newDeveloper();
      operator.projectAt('shop');
      const certificate =
        'req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout tls.pem -out chain.pem';
      execFileSync('openssl', certificate.split(' '), { cwd: operator.folder, stdio: 'ignore' });
      const output = await runExamples('team.md', operator, {
        'postgres://shadow:PASSWORD@db.example.com/shadow?sslmode=verify-full':
          await team.postgres.createDatabase(),
        '--host 0.0.0.0': '--port 0',
        '5f1c09d2': '"$(shadow token create)"',
      });
      expect(output).toMatch(/https:\/\/127.*is revoked.*held.*Tokens resumed: 4.*next key/s);
    });

    test('of docs/sync.md run', async () => {
      const [developer, { url, get }] = [newDeveloper(), team.replicas[0]];
      Object.assign(developer.env, { SHADOW_URL: url, SHADOW_SYNC_TOKEN: (await team.token()).token });
      mkdirSync(join(developer.folder, 'src'));
      developer.say('src/shop', 'session', 'Fix the rounding.');
      writeFileSync(join(developer.folder, 'signer.pem'), developer.json('keys', 'show').pem);
      writeFileSync(join(developer.folder, 'witness.txt'), (await get('/api/witness/key')).bytes);
      const output = await runExamples('sync.md', developer, {
        'https://shadow.example.com': url,
        SESSION: 'session',
      });
      expect(output).toMatch(/Enrolled.*2 earlier payloads.*TIME_ANCHORED/s);
    });
  },
  { count: 1 },
);
