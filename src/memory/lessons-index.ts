// The state of every lesson, and which agents wrote it or were shown it.
import { dataOf, type StoredEvent } from '../ledger/events.ts';
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { eventsOfKind } from '../ledger/own-streams.ts';
import type { Common, Facts } from './events.ts';
import type { Lesson, Written } from './lesson.ts';

/** A lesson's `no` is its project's times this, plus its place in the project: a project is one range of rows. */
export const PROJECT_SPAN = 2 ** 32;

/** The agent of a briefing that was printed for nobody in particular. */
export const ANYONE = '';

export const lessonsIndex: Index = {
  name: 'lessons',
  version: 3,
  kind: 'memory',
  isAudited: true,
  tables: {
    lesson_projects: '(no INTEGER PRIMARY KEY, id TEXT UNIQUE, written INTEGER, current INTEGER)',
    // `state` is current, superseded, retracted or forgotten.
    lessons: `(
      no INTEGER PRIMARY KEY, id TEXT UNIQUE, leaf INTEGER UNIQUE, project TEXT, digest TEXT, state TEXT,
      agent TEXT, session TEXT, created_at TEXT, importance REAL, is_warning INTEGER, uses INTEGER,
      supersedes TEXT, superseded_by TEXT, category TEXT, tags TEXT)`,
    lesson_agents:
      '(lesson INTEGER, agent TEXT, wrote INTEGER, at TEXT, PRIMARY KEY (lesson, agent)) WITHOUT ROWID',
  },
  lookups: `
    CREATE INDEX lessons_by_digest ON lessons (digest);
    CREATE INDEX lessons_by_age ON lessons (project, is_warning) WHERE state = 'current';
    CREATE INDEX lessons_by_time ON lessons (project, created_at, leaf) WHERE state = 'current';
    CREATE INDEX lessons_by_weight ON lessons (project, is_warning, importance) WHERE state = 'current'`,
  add(ledger, from, to) {
    for (const event of eventsOfKind(ledger, 'memory', from, to)) take(ledger, event);
  },
  forget(ledger, erased) {
    const blank = ledger.sql(
      "UPDATE lessons SET state = 'forgotten', category = NULL, tags = NULL WHERE leaf = ?",
    );
    for (const { leaf, type, extensions } of erased) {
      if (type !== 'memory.remember') continue;
      end(ledger, JSON.parse(extensions).lesson, 'forgotten');
      blank.run(leaf);
    }
  },
};

/** With SELECT in place of VALUES, SQLite would copy each page that it changes to a statement journal. */
const ADD = `INSERT INTO lessons VALUES (
  (SELECT no * ${PROJECT_SPAN} + written FROM lesson_projects WHERE id = ?1), ?, ?, ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?)`;
const MEET = 'INSERT INTO lesson_agents SELECT no, ?, ?, ? FROM lessons WHERE id = ? ON CONFLICT DO';

function take(ledger: Ledger, event: StoredEvent): void {
  const facts = JSON.parse(event.extensions) as Common & Facts['remember'] & Facts['brief'];
  const { type, at } = event;
  if (type === 'memory.remember') addLesson(ledger, event, facts);
  if (type === 'memory.remember' || type === 'memory.corroborate') {
    ledger.sql(`${MEET} UPDATE SET wrote = 1`).run(facts.agent, 1, at, facts.lesson);
  }
  if (type === 'memory.retract') end(ledger, facts.lesson, 'retracted');
  if (type !== 'memory.recall' && type !== 'memory.brief') return;
  for (const id of facts.lessons) {
    ledger.sql(`${MEET} UPDATE SET at = excluded.at`).run(facts.agent, 0, at, id);
    // A briefing is not asked for, so it would only make its own choices look more used.
    if (type === 'memory.recall') ledger.sql('UPDATE lessons SET uses = uses + 1 WHERE id = ?').run(id);
  }
}

function addLesson(ledger: Ledger, event: StoredEvent, facts: Common & Facts['remember']): void {
  const { lesson, project, text, agent, session = null, importance, supersedes = null, uses = 0 } = facts;
  const written = dataOf(event) as Written | null;
  ledger
    .sql(`
      INSERT INTO lesson_projects VALUES (NULL, ?1, 1, ?2)
      ON CONFLICT (id) DO UPDATE SET written = written + 1, current = current + ?2`)
    .run(project, Number(written !== null));
  ledger
    .sql(ADD)
    .run(
      ...[project, lesson, event.leaf, text, written ? 'current' : 'forgotten', agent, session, event.at],
      ...[importance, Number(facts.warning ?? 0), uses, supersedes],
      ...[written?.category ?? null, written && JSON.stringify(written.tags)],
    );
  if (!supersedes) return;
  end(ledger, supersedes, 'superseded');
  ledger.sql('UPDATE lessons SET superseded_by = ? WHERE id = ?').run(lesson, supersedes);
  if (facts.respelt) return;
  // The same words with fresh sources keep their witnesses.
  ledger
    .sql(`
      INSERT INTO lesson_agents SELECT new.no, seen.agent, wrote, at FROM lessons AS new, lessons AS old
      JOIN lesson_agents AS seen ON lesson = old.no WHERE new.id = ? AND old.id = ? AND new.digest = old.digest`)
    .run(lesson, supersedes);
}

function end(ledger: Ledger, id: string, state: Lesson['state']): void {
  const ended = ledger
    .sql<{ project: string }>(
      "UPDATE lessons SET state = ? WHERE id = ? AND state = 'current' RETURNING project",
    )
    .all(state, id);
  for (const { project } of ended)
    ledger.sql('UPDATE lesson_projects SET current = current - 1 WHERE id = ?').run(project);
}
