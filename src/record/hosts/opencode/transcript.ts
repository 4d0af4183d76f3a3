// OpenCode's past sessions: what `opencode export` prints, and the database that it prints from.
import { ShadowError } from '../../../error.ts';
import { readText } from '../../../files.ts';
import { asObject, asObjects, asString, parseObject } from '../../../json.ts';
import { type Sighting, START } from '../../drafts.ts';
import type { FileFormat } from '../host.ts';
import { holdsSessions, readDatabase, type StoredMessage } from './database.ts';
import { fromPart, fromResponse, fromUser } from './messages.ts';
import { timeOf } from './time.ts';

/** The host announces an export on stderr, which some people save with it. */
const ANNOUNCEMENT = /^\s*Exporting session: \w+/;

export const transcripts: FileFormat = {
  recognises({ head }) {
    const text = head.toString().replace(ANNOUNCEMENT, '');
    return /^\s*\{\s*"(info|messages)"\s*:/.test(text) && /"(id|sessionID)"\s*:\s*"ses_/.test(text);
  },
  isSubagent: ({ head }) => /"parentID"\s*:\s*"ses_/.test(head.toString()),
  readFile: (path) => sightingsOf(readExport(path)),
};

export const database: FileFormat = {
  recognises: ({ path, head }) => head.indexOf('SQLite format 3\0') === 0 && holdsSessions(path),
  readFile: (path) => sightingsOf(readDatabase(path)),
};

function readExport(path: string): StoredMessage[] {
  const refuse = (cause: string, hint: string): ShadowError =>
    new ShadowError('INPUT_UNREADABLE', `cannot import ${path}: ${cause}`, hint);
  const file = parseObject(readText(path).replace(ANNOUNCEMENT, ''));
  const session = asObject(file?.info);
  if (typeof session.id !== 'string' || !Array.isArray(file?.messages)) {
    throw refuse('the OpenCode export is cut short or damaged', 'export it again, straight into a file');
  }
  // Its placeholders would stand in the ledger for good, in the place of the real text.
  if (asString(session.directory)?.startsWith('[redacted:')) {
    throw refuse('its text was removed by --sanitize', 'export it again without that option');
  }
  return asObjects(file.messages).map((one) => ({
    session,
    info: asObject(one.info),
    parts: asObjects(one.parts),
  }));
}

function* sightingsOf(messages: Iterable<StoredMessage>): Generator<Sighting> {
  let current: unknown;
  for (const { session, info, parts } of messages) {
    const at = timeOf(info, 'created');
    const startedAt = timeOf(session, 'created');
    // A fork begins with copies of its parent's messages, under new ids but with their old times.
    if (at && startedAt && at < startedAt) continue;
    const parent = asString(session.parentID);
    const drafts = [
      ...(session === current ? [] : [{ ...START, at: startedAt }]),
      ...(info.role === 'user' ? fromUser(info, parts) : []),
      ...parts.flatMap((part) => fromPart(part, asString(info.modelID))),
      ...fromResponse(info, parent !== undefined),
    ];
    current = session;
    const version = asString(session.version);
    const cwd = asString(session.directory);
    yield { host: 'opencode', version, session: String(session.id), parent, cwd, at, drafts };
  }
}
