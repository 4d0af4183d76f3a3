// Feeds a team's database from local ledgers, with no server between.
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { signCheckpoint } from '../../src/evidence/checkpoint.ts';
import { rootOf } from '../../src/evidence/merkle.ts';
import { selectEvents } from '../../src/ledger/events.ts';
import { revoke } from '../../src/ledger/keys/changes.ts';
import { appendBatch } from '../../src/ledger/postgres/append.ts';
import { enrolLog, lockLog } from '../../src/ledger/postgres/logs.ts';
import { readNode } from '../../src/ledger/tree.ts';
import { Context } from '../../src/operations/context.ts';
import { bindOperations } from '../../src/operations/index.ts';
import { openTeamDatabase } from '../../src/operations/team/database.ts';
import { indexPassages } from '../../src/record/team/passages.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { POSTGRES_REMEDY, type Postgres, postgresBin, startPostgres } from '../support/postgres.ts';

/** `body` is given a function that opens a new database, and one that gives the cluster. */
export function describeWithDatabases(name, body) {
  describeWith(postgresBin, POSTGRES_REMEDY, name, () => {
    let postgres: Postgres;
    const opened = [];
    beforeAll(async () => {
      postgres = await startPostgres({ fsync: 'off' });
    }, 60_000);
    afterAll(async () => {
      for (const database of opened) await database.close();
      await postgres?.remove();
    });
    const open = async () => {
      const database = await openTeamDatabase(await postgres.createDatabase());
      opened.push(database);
      return database;
    };
    body(open, () => postgres);
  });
}

export async function newMachine(home = scratch()) {
  const context = new Context({ home });
  const ledger = await context.open();
  const tip = () => ledger.read(() => ledger.tip()).checkpoint;
  const batch = (from = 0, to = tip().size) =>
    ledger.read(() => {
      const streams = ledger.sql<{ name: string; header: string }>(
        'SELECT name, header FROM streams WHERE id = ?',
      );
      const leaves = [...selectEvents(ledger, 'WHERE leaf >= ? AND leaf < ? ORDER BY leaf', from, to)].map(
        (event) => {
          const { name, header } = streams.get(event.stream);
          return { ...event, stream: name, header: event.seq === 0 ? header : undefined };
        },
      );
      const root = rootOf(0, to, (level, position) => readNode(ledger, level, position));
      const checkpoint = signCheckpoint({ origin: tip().origin, size: to, root }, ledger.signer);
      return { from, leaves, checkpoint, chain: ledger.signer.chain };
    });
  const enrol = (database, owner = home) => {
    const { publicKey: key, chain } = ledger.signer;
    return enrolLog(database, { origin: tip().origin, owner, name: 'laptop', key, chain });
  };
  const locked = (database, work) =>
    database.transaction(async (sql) => work(sql, await lockLog(sql, tip().origin)));
  const send = (database, given) => locked(database, (sql, log) => appendBatch(sql, log, given));
  /** Sends all that is new, `step` leaves at a time. */
  async function push(database, { step = 1000, owner = home, payloads = true } = {}) {
    let log = await enrol(database, owner);
    while (log.size < tip().size) {
      const next = batch(log.size, Math.min(tip().size, log.size + step));
      if (!payloads) for (const leaf of next.leaves) leaf.payload = null;
      log = await send(database, next);
    }
    return log;
  }
  /** Records a session in which the user says `text`, and is answered. */
  function chat(id, text, { prompts = 1, ...place } = {}) {
    const session = claudeSession(id, place);
    const lines = [...Array.from({ length: prompts }, () => session.prompt(text)), session.say('done')];
    return bindOperations(context).import({ paths: [session.save(scratch(), lines)] });
  }
  return {
    chat,
    revoke: (key) => revoke(ledger, key, new Date().toISOString(), join(scratch(), 'revocation.json')),
    home,
    ledger,
    shadow: bindOperations(context),
    close: () => context.close(),
    tip,
    batch,
    enrol,
    locked,
    send,
    push,
  };
}

/** The operations, as a caller with these projects has them on a team server. */
export function overTeam(database, projects: string[] | null = null) {
  return bindOperations(new Context({ home: scratch(), team: { database, holder: { projects } } }));
}

export async function indexAll(database) {
  while (await indexPassages(database));
}
