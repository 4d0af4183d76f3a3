// Developers' machines: some that run the built command, and some simulated in this process.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commit } from '../../src/ledger/capture.ts';
import { exportStream } from '../../src/ledger/export.ts';
import { Ledger } from '../../src/ledger/ledger.ts';
import { findStream, newHeader } from '../../src/ledger/streams.ts';
import { enrol, share } from '../../src/team/sync/choices.ts';
import { requireEnrolment } from '../../src/team/sync/enrolment.ts';
import { syncLedger } from '../../src/team/sync/run.ts';
import { scratch } from '../support/needs.ts';
import { CLI, newUser } from '../support/shadow.ts';
import { query } from '../team/support.ts';

/** Appends one prompt for each text. */
function record(ledger, session, texts, project = 'shop') {
  ledger.write((writer) => {
    const at = new Date().toISOString();
    const stream =
      writer.stream(session) ?? writer.create(newHeader(session, { name: 'test', version: '1' }, at));
    for (const text of texts) {
      const { text: payload, hash: payloadHash } = commit({ text });
      const extensions = stream.length === 0 ? { project } : {};
      writer.append(stream, { type: 'prompt', actor: 'user', at, payload, payloadHash, extensions });
    }
  });
}

export const tipOf = (ledger) => ledger.read(() => ledger.tip());

export const exported = (ledger, id) =>
  ledger.read(() =>
    JSON.parse([...exportStream(ledger, findStream(ledger, id), { payloads: true }).text].join('')),
  );

export function machineAt(home) {
  const ledger = new Ledger(home);
  const warnings = [];
  return {
    home,
    ledger,
    warnings,
    origin: tipOf(ledger).checkpoint.origin,
    record: (session, texts, project?) => record(ledger, session, texts, project),
    sync: (url?) => {
      const enrolment = requireEnrolment(home);
      return syncLedger(
        ledger,
        { ...enrolment, url: url ?? enrolment.url },
        { warn: (text) => warnings.push(text) },
      );
    },
    /** As a snapshot of the disk would be: the same key, token and log. */
    clone() {
      const copy = scratch();
      cpSync(home, copy, { recursive: true });
      rmSync(join(copy, 'ledger.db-shm'), { force: true });
      return machineAt(copy);
    },
  };
}

/** Enrolled, and sharing every project. */
export async function newMachine(team, { url = team.replicas[0].url, ...terms } = {}) {
  const machine = machineAt(scratch());
  const token = await team.token({ roles: ['write'], ...terms });
  await enrol(machine.ledger, { url, token: token.token });
  share(machine.home, { all: true });
  return { ...machine, token };
}

/** Runs the built command and hook. `say` records a prompt in a folder of that name, without ending the turn. */
export function newDeveloper() {
  const user = newUser();
  const projectAt = (name) => {
    mkdirSync(join(user.folder, name), { recursive: true });
    return join(user.folder, name);
  };
  const hook = (project, session_id, more) => user.hook({ session_id, cwd: projectAt(project), ...more });
  return {
    ...user,
    projectAt,
    say: (project, session, prompt) =>
      hook(project, session, { hook_event_name: 'UserPromptSubmit', prompt }),
    endTurn: (project, session) => hook(project, session, { hook_event_name: 'Stop' }),
    enrol: (url, input, ...args) =>
      spawnSync(process.execPath, [CLI, 'sync', 'enrol', url, ...args], {
        env: user.env,
        input,
        encoding: 'utf8',
      }),
  };
}

export async function enrolled(team) {
  const developer = newDeveloper();
  const { token } = await team.token({ roles: ['write'] });
  const { status, stderr } = developer.enrol(team.replicas[0].url, token);
  if (status !== 0) throw new Error(stderr);
  return { ...developer, token };
}

/** Whether the text is anywhere in the team's events or headers. */
export async function serverHolds(team, text) {
  const holding = (table) => `SELECT FROM ${table} AS t WHERE strpos(t::text, $1) > 0`;
  return (await query(team, `${holding('events')} UNION ALL ${holding('streams')}`, text)).length > 0;
}

export async function eventually(holds) {
  for (const end = Date.now() + 30_000; !(await holds()); await sleep(100)) {
    if (Date.now() > end) throw new Error(`it never came true: ${holds}`);
  }
}
