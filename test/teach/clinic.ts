// A site with a login and a booking form, and an agent for it.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeAgent } from '../../src/teach/agent/file.ts';
import { CLI, newUser } from '../support/shadow.ts';

export const PASSWORD = ['made', 'up', '<&1>'].join('-');
export const SESSION = ['5e55', '10a7'].join('').repeat(4);

const escaped = (words) => words.replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A booking for "Refused" gets an alert, which ends a run at once. One for "Held" is stored, and its answer never comes. */
export async function openClinic() {
  const clinic = Object.assign(new EventEmitter(), { bookings: [], requests: 0, banner: '' });
  const server = createServer(async (request, response) => {
    clinic.requests++;
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    const page = (html) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html + clinic.banner);
    const go = (location, headers) => response.writeHead(303, { location, ...headers }).end();
    const route = `${request.method} ${request.url.split('?')[0]}`;
    if (route === 'POST /' && form.password === PASSWORD)
      return go(`/book?echo=${encodeURIComponent(PASSWORD)}`, { 'set-cookie': `sid=${SESSION}` });
    if (!request.headers.cookie?.includes(SESSION))
      return page(
        '<form method=post action=/><label>Password <input type=password name=password></label><button>Sign in</button></form>',
      );
    if (route === 'POST /book') {
      const number = clinic.bookings.push(form);
      return form.pet === 'Held' ? clinic.emit('held') : go(`/book?done=${number}`);
    }
    const number = /done=(\d+)/.exec(request.url)?.[1];
    const { pet } = clinic.bookings[number - 1] ?? {};
    if (pet)
      return page(
        pet === 'Refused'
          ? 'Try later<script>alert("Try later")</script>'
          : `<h1>Booked for ${escaped(pet)}</h1><input aria-label=Ticket value=T${number}>`,
      );
    return page(`<p>You are ${SESSION}, with ${escaped(PASSWORD)}</p><form method=post action=/book>
      <label>Pet <input name=pet></label><label>Size <select name=size><option>Small<option>Large</select></label>
      <button>Book</button></form>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(clinic, {
    host,
    url: `http://${host}/`,
    pets: () => clinic.bookings.map(({ pet }) => pet).sort(),
    close: () => server.close().closeAllConnections(),
  });
}

export const agentFor = ({ url, host }) => ({
  format: 'shadow-agent/1',
  name: 'book_visit',
  goal: 'Book a visit',
  prompt: 'Book a visit for {pet}',
  url,
  parameters: { pet: { example: 'Rex' }, size: { example: 'Large' } },
  secrets: ['CLINIC_PASSWORD'],
  steps: [
    { action: 'type', target: { role: 'textbox', name: 'Password' }, secret: 'CLINIC_PASSWORD' },
    { action: 'click', target: { role: 'button', name: 'Sign in' }, effect: { navigates: true } },
    { action: 'type', target: { role: 'textbox', name: 'Pet' }, value: '{pet}' },
    { action: 'select', target: { role: 'combobox', name: 'Size' }, value: '{size}' },
    { action: 'click', target: { role: 'button', name: 'Book' }, commit: true, effect: { navigates: true } },
    { action: 'collect', target: { role: 'textbox', name: 'Ticket' }, as: 'ticket' },
  ],
  invariants: { outcome: 'Booked for {pet}', egress: [host] },
  machine: { states: [], initial: 'start', accepting: [], edges: [] },
  review: [],
});

/** A user whose commands leave this process free to serve the site. */
export function newTeacher(secrets = { CLINIC_PASSWORD: PASSWORD }, user = newUser()) {
  Object.assign(user.env, secrets, {
    SHADOW_BROWSER: process.env.SHADOW_TEST_BROWSER,
    TMPDIR: process.env.TMPDIR,
  });
  const start = (...args) => {
    const child = spawn(process.execPath, [CLI, 'teach', ...args], { env: user.env, cwd: user.folder });
    const said = { stdout: '', stderr: '' };
    for (const name of Object.keys(said))
      child[name].setEncoding('utf8').on('data', (more) => {
        said[name] += more;
      });
    return { child, done: once(child, 'close').then(([status]) => ({ status, ...said })) };
  };
  return Object.assign(user, {
    start,
    teach: (...args) => start(...args).done,
    teachJson: async (...args) => JSON.parse((await start(...args, '--json').done).stdout),
    save: (name, content) => writeFileSync(join(user.folder, name), content),
    saveAgent: (agent) => writeAgent(join(user.folder, 'agent.yaml'), agent),
  });
}

/** The gate's own booking is forgotten. */
export async function gatedTeacher(clinic) {
  const user = newTeacher();
  user.saveAgent(agentFor(clinic));
  const { status, stderr } = await user.teach('gate', 'agent.yaml', '--url', clinic.url);
  if (status !== 0) throw new Error(stderr);
  clinic.bookings.length = 0;
  return user;
}
