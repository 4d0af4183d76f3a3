// Starts a plan, and adds rows to one.
import { randomInt } from 'node:crypto';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { unwritable } from '../files.ts';
import type { Board } from './board.ts';
import {
  findPlace,
  freePrivatePath,
  PLAN_FILE,
  type Place,
  repositoryAt,
  requirePlace,
  slugOf,
} from './place.ts';
import { editPlan, PlanEditor } from './plan/editor.ts';
import { asMarkdown } from './plan/markdown.ts';
import type { Row } from './plan/plan.ts';
import { starter } from './plan/starter.ts';
import { Receipts } from './receipts.ts';

export function createPlan(folder: string, home: string, isPrivate: boolean): Place {
  const repository = repositoryAt(folder);
  if (!repository || repository.root !== realpathSync(folder)) {
    const hint = repository ? `run it in ${repository.root}` : 'run `git init` first, or go to the project';
    throw new ShadowError('USAGE', `${folder} is not the root of a Git repository`, hint);
  }
  const existing = findPlace(folder, home);
  if (existing)
    throw new ShadowError(
      'PLAN_EXISTS',
      `there is a plan already, at ${existing.path}`,
      'edit it, or run `shadow status`',
    );
  const path = isPrivate ? freePrivatePath(repository, home) : join(repository.root, PLAN_FILE);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, starter(projectNamed(basename(repository.main))), { flag: 'wx' });
  } catch (cause) {
    throw unwritable(path, cause);
  }
  return requirePlace(folder, home);
}

/** Plans of one name share a priority, so folders that are named in another script must not all get the same. */
function projectNamed(folder: string): string {
  const name = folder.normalize('NFKD').replace(/\p{M}/gu, '');
  return slugOf(/[a-z]/i.test(name) || /^[ -~]+$/.test(name) ? name : `project ${sha256(name).slice(0, 6)}`)
    .replace(/^(?=\d)/, 'project-')
    .slice(0, 32);
}

export interface NewRow {
  text: string;
  proof: string;
  needs?: string[];
  milestone?: string;
  dod?: boolean;
}

/** The id is random, so that two clones do not mint the same one. */
export function addRow(board: Board, row: NewRow): Row {
  return board.locked(() =>
    editPlan(board.place.path, (editor) => {
      const receipts = new Receipts(board);
      const isKnown = (id: string): boolean =>
        editor.plan.rows.some((known) => known.id === id) || receipts.hasAny(id);
      const { text, proof, needs = [], dod } = row;
      const unknown = needs.find((need) => !isKnown(need));
      if (unknown)
        throw new ShadowError(
          'NOT_FOUND',
          `there is no row ${unknown} to need`,
          'run `shadow status` for the ids',
        );
      let id: string;
      do
        id = `~${randomInt(36 ** 4)
          .toString(36)
          .padStart(4, '0')}`;
      while (isKnown(id));

      const kind = /^(cmd|read|gate)\s/i.test(proof) ? '' : 'cmd ';
      const fields = `proof: ${kind}${proof}${needs.length > 0 ? ` | needs: ${needs.join(', ')}` : ''}`;
      place(editor, `[pending] ${asMarkdown(text)} ${id}${dod ? ' (DoD)' : ''} | ${fields}`, row);
      const added = new PlanEditor(editor.bytes).plan.rows.find((read) => read.id === id);
      if (added && !added.problem) return added;
      throw new ShadowError(
        'USAGE',
        `that would not read back as a row: ${added?.problem?.detail ?? 'check its text'}`,
        'nothing was changed',
      );
    }),
  );
}

/** Before the milestone's (DoD) row. With no milestone named, in the last if that is still open, or else in its own. */
function place(editor: PlanEditor, item: string, { text, milestone: title, dod }: NewRow): void {
  const { milestones, rows, tasksEnd } = editor.plan;
  if (!tasksEnd) throw new ShadowError('PLAN_INVALID', 'the plan has no ## Tasks heading', 'add one');
  const at = title
    ? milestones.findIndex((known) => known.title.toLowerCase() === title.toLowerCase())
    : milestones.length - 1;
  const milestone = milestones[at];
  const closing = rows.find((row) => row.milestone === at && row.dod);
  if (closing && closing.state !== 'completed' && !dod)
    editor.addItem({ after: closing.line - 1, bullet: editor.bulletOf(closing) }, item);
  else if (milestone && (title || !milestone.title || !rows.some((row) => row.milestone === at)))
    editor.addItem(milestone.end, item);
  else
    editor.insert(
      tasksEnd.after,
      '',
      `### ${asMarkdown(title ?? text)}`,
      '',
      tasksEnd.bullet.trimStart() + item,
    );
}
