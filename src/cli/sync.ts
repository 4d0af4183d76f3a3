import { text as readAll } from 'node:stream/consumers';
import { ShadowError } from '../error.ts';
import type { OutputOf } from '../operations/index.ts';
import type { Membership } from '../operations/team/enrolment.ts';
import type { Choice } from '../team/sync/choices.ts';
import type { Sharing } from '../team/sync/enrolment.ts';
import type { Handler, Invocation } from './command.ts';
import { askSecret, count, localTime, oneLine, paint, table } from './terminal.ts';

export const push: Handler<{ background?: boolean }> = async ({ options: { background }, shadow }) => {
  const data = await shadow.sync({ background });
  return { data, text: () => describeSync(data) };
};

interface EnrolOptions {
  name?: string;
  serverKey?: string;
  allowHttp?: boolean;
}

export const enrol: Handler<EnrolOptions> = async ({ args: [url = ''], options, shadow }) => {
  const { name, serverKey, allowHttp } = options;
  // An argument would stay in the shell's history, and show in the list of processes.
  const token =
    process.env.SHADOW_SYNC_TOKEN || ((await askSecret('Token:')) ?? (await readAll(process.stdin)));
  const enrolled = await shadow.syncEnrol({ url, token, name, serverKey, allowHttp });
  const data = { ...enrolled, synced: await shadow.sync().catch(afterChoice('the machine is enrolled')) };
  const lines = [
    `${paint('green', '✓')} Enrolled as ${oneLine(data.name)}. A sync now follows each turn.`,
    table(rowsOf(data)),
    describeSync(data.synced),
    "Next: run `shadow sync share FOLDER` to let a project's payloads leave too",
  ];
  return { data, text: () => lines.join('\n') };
};

export const share: Handler<Choice> = async (invocation) => {
  const { shadow } = invocation;
  const sharing = await shadow.syncShare(choiceOf(invocation));
  const data = { sharing, synced: await shadow.sync().catch(afterChoice('the choice is kept')) };
  return { data, text: () => `${table(sharingRows(sharing))}\n${describeSync(data.synced)}` };
};

export const unshare: Handler<Choice> = async (invocation) => {
  const sharing = await invocation.shadow.syncUnshare(choiceOf(invocation));
  const rest = 'The server keeps the payloads that it has. `shadow erase` removes them, there and here.';
  return { data: { sharing }, text: () => `${table(sharingRows(sharing))}\n${rest}` };
};

export const status: Handler = async ({ shadow }) => {
  const data = await shadow.syncStatus();
  if (!data.enrolled)
    return { data, text: () => 'This machine belongs to no team.\nNext: shadow sync enrol URL' };
  const { failure, syncedAt, waiting } = data;
  const rows = [
    ...rowsOf(data),
    ['  Last sync', syncedAt ? localTime(syncedAt) : 'never'],
    ['  Waiting', count(waiting, 'event')],
    ...(failure ? [['  Failed', `${localTime(failure.at)}: ${oneLine(failure.cause, 400)}`]] : []),
  ];
  return { data, text: () => table(rows) + (failure ? `\nNext: ${oneLine(failure.hint, 300)}` : '') };
};

export const leave: Handler = async ({ shadow }) => {
  const data = await shadow.syncLeave();
  const left =
    'Nothing more leaves this machine. The server keeps what it has, and later erasures do not reach it.';
  return { data, text: () => (data.changed ? left : 'This machine belongs to no team.') };
};

function choiceOf({ args: projects, options: { all, own } }: Invocation<Choice>): Choice {
  if (projects.length > 0 || all || own) return { projects, all, own };
  throw new ShadowError('USAGE', 'no project was named', 'name a folder, such as `.`, or add --all or --own');
}

function afterChoice(done: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ShadowError
      ? new ShadowError(error.code, `${done}, but ${error.message}`, error.hint)
      : error;
  };
}

function describeSync(synced: OutputOf<'sync'>): string {
  if (!synced) return 'Another sync is already waiting its turn.';
  const { events, payloads, size, server, lessons } = synced;
  const sent =
    count(events, 'new event') + (payloads > 0 ? ` and ${count(payloads, 'earlier payload')}` : '');
  return [
    `${paint('green', '✓')} Sent ${sent}. ${oneLine(server, 200)} holds ${count(size)}, and has cosigned them.`,
    ...(lessons.received > 0 ? [`Received ${count(lessons.received, 'lesson')} from the team.`] : []),
    ...(lessons.withdrawn > 0 ? [`The team withdrew ${count(lessons.withdrawn, 'lesson')}.`] : []),
  ].join('\n');
}

function rowsOf({ server, serverKey, witnessKey, sharing }: Membership): string[][] {
  return [
    ['  Server', oneLine(server, 200)],
    ['  Its key', serverKey],
    ['  As witness', witnessKey],
    ...sharingRows(sharing),
  ];
}

function sharingRows({ projects, all, own }: Sharing): string[][] {
  const shared = [
    ...(all
      ? ['every project, and sessions that belong to none']
      : projects.map(({ folder }) => oneLine(folder, 300))),
    ...(own ? ["Shadow's own streams"] : []),
  ];
  return (shared.length > 0 ? shared : ['no payloads, only hashes and ids']).map((what) => [
    '  Shared',
    what,
  ]);
}
