// A session's events, one to a line.
import { sep } from 'node:path';
import { asObjects, stringsIn } from '../json.ts';
import { detailOf } from '../record/detail.ts';
import type { TimelineEvent } from '../record/sessions.ts';
import { count, localTime, oneLine, paint, table } from './terminal.ts';

/** Of each end, unless all are asked for. */
const EVENTS_SHOWN = 100;

const LABELS: Record<string, string> = {
  session_start: 'start',
  session_end: 'end',
  user_message: 'note',
  model_call: 'request',
  model_output: 'model',
  tool_call: 'call',
  tool_result: 'result',
  subagent_stop: 'done',
  pre_compact: 'compact',
};

export function describeTimeline(
  { timeline, project }: { timeline: TimelineEvent[]; project: string | null },
  isWhole: boolean,
): string {
  const told = timeline.filter(
    ({ type, data }) => type !== 'turn_end' && (type !== 'model_output' || stringsIn(data).length > 0),
  );
  const hidden = isWhole ? 0 : Math.max(0, told.length - 2 * EVENTS_SHOWN);
  const rows = told.toSpliced(EVENTS_SHOWN, hidden).map((event) => rowOf(event, project));
  if (hidden > 0) rows.splice(EVENTS_SHOWN, 0, ['', '', '…', `${count(hidden, 'more event')}: add --all`]);
  return table(rows);
}

function rowOf(event: TimelineEvent, project: string | null): (string | number)[] {
  const { seq, at, type, extensions } = event;
  let label = oneLine(LABELS[type] ?? type, 16);
  if (type === 'prompt') label = paint('cyan', label);
  if (type === 'tool_error') label = extensions.denied ? paint('yellow', 'denied') : paint('red', 'failed');
  const detail = project ? detailOf(event).replaceAll(project + sep, '') : detailOf(event);
  const flags = [...new Set(asObjects(extensions.flags).map((flag) => flag.type))].join(', ');
  const parts = [
    extensions.agent && paint('dim', '↳'),
    oneLine(detail),
    flags && paint('yellow', `⚑ ${oneLine(flags)}`),
  ];
  return [seq, paint('dim', localTime(at).slice(11)), label, parts.filter(Boolean).join(' ')];
}
