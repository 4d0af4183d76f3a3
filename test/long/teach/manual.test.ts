// Runs the examples of docs/teach.md and docs/teach-agents.md, on sites that have what they name.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { freePort } from '../../support/port.ts';
import { CLI, ROOT } from '../../support/shadow.ts';
import { openSite } from '../../teach/classroom.ts';
import { agentFor, newTeacher, openClinic, PASSWORD } from '../../teach/clinic.ts';
import { firstTab } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

function blocksIn(page, language) {
  const blocks = readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, tag, code]) => (tag === language ? code : []));
}

describeWithBrowser('the examples', () => {
  test('of teach.md run', async () => {
    const [clinic, user, port] = [await openClinic(), newTeacher({ PASSWORD }), await freePort()];
    onTestFinished(clinic.close);
    user.save('pets.csv', 'pet\nAda\nBo\n');
    /** In a terminal, where a question is answered with yes. */
    async function run(block) {
      user.save('example.sh', `set -e\nshadow() { node '${CLI}' "$@"; }\n${block}`);
      const child = spawn('script', ['-qec', 'sh example.sh', '/dev/null'], {
        cwd: user.folder,
        env: user.env,
      });
      child.stdin.write('y\n');
      const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
      expect(status, output).toBe(0);
    }
    const [tour, resolving, ...others] = blocksIn('teach.md', 'sh');
    expect(others).toEqual([]);

    const touring = run(
      tour
        .replace('https://clinic.example.com', `${clinic.url} --headless --port ${port}`)
        .replace('…', '"$PASSWORD"'),
    );
    const { page } = await firstTab(port, clinic.url);
    for (const typed of [PASSWORD, 'Rex']) {
      await page.fill('input', typed);
      await page.click('button');
    }
    await page.waitForSelector('text=Booked for Rex');
    await page.close();
    await touring;
    expect(clinic.pets()).toEqual(['Ada', 'Bella', 'Bo', 'Rex']);

    user.env.SHADOW_SECRET_PASSWORD = PASSWORD;
    const { id } = await user.teachJson('run', 'agent.yaml', '--set', 'pet=Refused');
    await run(resolving.replace('5f1c09d2', id));
    expect(user.json('teach', 'runs', id).status).toBe('done');
  });

  test('of teach-agents.md pass the gate', async () => {
    const site = await openSite(`<input id=n aria-label=Note><table><tr><th>Name<th>
      ${['Ann', 'Bob'].map((name) => `<tr><td>${name}<td><button onclick="did('${name}'); this.after('Saved ' + n.value)">Save</button>`).join('')}</table>`);
    const [user, { host }] = [newTeacher(), new URL(site.url)];
    const [example] = blocksIn('teach-agents.md', 'yaml');
    user.saveAgent({
      ...agentFor({ url: site.url, host }),
      ...parse(example.replace('crm.example.com', `"${host}"`)),
      parameters: { note: { example: 'Call' }, customer: { example: 'Bob' } },
      secrets: [],
    });
    expect(await user.teachJson('gate', 'agent.yaml', '--url', site.url)).toMatchObject({ ok: true });
    expect(site.done).toEqual(['Bob']);
  });
});
