import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/shadow.ts';

test("a second task under the default names loses neither the first's recording nor its edited agent", () => {
  const [user, url] = [newUser(), 'https://clinic.example.com/'];
  const at = (name) => join(user.folder, name);
  const read = (name) => readFileSync(at(name), 'utf8');
  const synthesize = (task) =>
    user.run('teach', 'synthesize', 'recording.json', '--instruction', task).stderr;
  function teach(task) {
    const click = { kind: 'click', target: { role: 'button', name: task } };
    writeFileSync(at('stream.json'), JSON.stringify([{ kind: 'navigate', url }, click]));
    user.json('teach', 'record', 'stream.json', '--site', url, '--outcome', 'Done');
    synthesize(task);
  }
  teach('Book');
  appendFileSync(at('agent.yaml'), '# Reviewed\n');
  const first = ['agent.yaml', 'recording.json'].map(read);
  teach('Cancel');
  expect(read('agent.yaml')).toContain('Cancel');
  expect(readdirSync(at('earlier'))).toEqual(['1']);
  expect(['earlier/1/agent.yaml', 'earlier/1/recording.json'].map(read)).toEqual(first);
  expect(synthesize('Cancel a visit')).toContain(`agent.yaml is kept in ${join('earlier', '2')}`);
});
