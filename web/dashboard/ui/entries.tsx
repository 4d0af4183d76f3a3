// Events and sessions as lines of a list, each a link to the whole.
import type { ComponentChildren, VNode } from 'preact';
import type { Entry } from '../../../src/overview/entries.ts';
import type { SessionLine } from '../../../src/overview/sessions.ts';
import { TYPES } from '../../session/vocabulary.ts';
import { oneLine } from '../../text/format.ts';
import { href, sessionHref } from '../shell/router.ts';
import { Ago } from './time.tsx';
import { projectName, shortId } from './words.ts';

const TITLES: ReadonlyMap<string, [title: string, tone?: string]> = new Map([
  ['prompt', ['Prompt', 'blue']],
  ['tool_error', ['Failed', 'red']],
  ['error', ['Error', 'red']],
  ['model_call', ['Request']],
  ['pre_compact', ['Shortened']],
  ['subagent_stop', ['Subagent done']],
  ['board.register', ['Plan added']],
  ['board.claim', ['Claimed', 'blue']],
  ['board.renew', ['Claim renewed']],
  ['board.release', ['Handed back']],
  ['board.fail', ['Proof failed', 'red']],
  ['board.approve', ['Proof approved']],
  ['board.accept', ['Accepted', 'green']],
  ['memory.remember', ['Remembered', 'green']],
  ['memory.corroborate', ['Confirmed']],
  ['memory.retract', ['Retracted', 'amber']],
  ['memory.share', ['Shared']],
  ['memory.unshare', ['Withdrawn', 'amber']],
  ['memory.recall', ['Recalled']],
  ['memory.brief', ['Briefed']],
  ['memory.draft', ['Drafted']],
  ['memory.approve', ['Approved']],
  ['memory.reject', ['Rejected']],
  ['teach.gate', ['Gate']],
  ['teach.run', ['Run begun', 'blue']],
  ['teach.step', ['Step']],
  ['teach.commit', ['Submitting']],
  ['teach.end', ['Run ended']],
  ['teach.resolve', ['Run resolved']],
  ['credit.decision', ['Decision']],
  ['credit.policy', ['Policy']],
  ['credit.notice', ['Notice']],
  ['token.create', ['Token made']],
  ['token.revoke', ['Token revoked']],
  ['ledger.erase', ['Erased', 'amber']],
]);

export function titleOf({ type, isDenied }: Entry): [title: string, tone?: string] {
  if (isDenied) return ['Denied', 'amber'];
  return TITLES.get(type) ?? [TYPES.get(type)?.title ?? oneLine(type)];
}

/** An event of a session is best seen in its replay. */
export function entryHref({ type, session, leaf, place = leaf }: Entry): string {
  return session !== null && !type.includes('.')
    ? sessionHref(session, { leaf })
    : href(['activity', String(place)]);
}

export function EntryLine({ entry, children }: { entry: Entry; children?: ComponentChildren }): VNode {
  const [title, tone = ''] = titleOf(entry);
  return (
    <li class="entry" data-leaf={entry.leaf}>
      <span class="what">
        <span class={`badge ${tone}`}>{title}</span>
      </span>
      <a class="grow clip" href={entryHref(entry)}>
        {entry.gist ? oneLine(entry.gist) : <span class="quiet">Event {entry.leaf}</span>}
      </a>
      {entry.flags.length > 0 && <span class="badge amber minor">Guard: {oneLine(entry.flags[0])}</span>}
      {children}
      <span class="by clip quiet small minor">{oneLine(entry.by)}</span>
      {entry.machine && <span class="by clip quiet small minor">{oneLine(entry.machine)}</span>}
      <span class="when quiet small">
        <Ago at={entry.at} />
      </span>
    </li>
  );
}

export function Entries({ entries }: { entries: readonly Entry[] }): VNode {
  return (
    <ul class="rows entries">
      {entries.map((entry) => (
        <EntryLine key={entry.place ?? entry.leaf} entry={entry} />
      ))}
    </ul>
  );
}

export function SessionLink({ session }: { session: SessionLine }): VNode {
  return (
    <>
      <a class="clip" href={sessionHref(session.id)}>
        {session.title ? oneLine(session.title) : `Session ${shortId(session.id)}`}
      </a>
      <span class="clip quiet small">
        {session.isRunning && <span class="badge green">Running</span>}{' '}
        {session.machine && `${oneLine(session.machine)} · `}
        {oneLine(session.host)} ·{' '}
        {projectName(session.project ?? (session.machine && session.projectId?.slice(0, 13)))} ·{' '}
        {shortId(session.id)}
      </span>
    </>
  );
}

export function SessionLines({ sessions }: { sessions: readonly SessionLine[] }): VNode {
  return (
    <ul class="rows">
      {sessions.map((session) => (
        <li key={session.id}>
          <div class="grow">
            <SessionLink session={session} />
          </div>
          <span class="quiet small">
            <Ago at={session.lastEventAt} />
          </span>
        </li>
      ))}
    </ul>
  );
}
