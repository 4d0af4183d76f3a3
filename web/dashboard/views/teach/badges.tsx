import type { VNode } from 'preact';
import type { KnownAgent } from '../../../../src/teach/gate/agents.ts';
import type { Standing } from '../../../../src/teach/run/history.ts';
import { oneLine } from '../../../text/format.ts';

const BADGES: Record<KnownAgent['state'] | Standing, [text: string, tone: string]> = {
  gated: ['Gated', 'green'],
  failed: ['Failed the gate', 'red'],
  edited: ['Edited since the gate', 'amber'],
  unreadable: ['Unreadable', 'amber'],
  running: ['Running', 'blue'],
  done: ['Done', 'green'],
  stopped: ['Dry run', ''],
  interrupted: ['Interrupted', ''],
  escalated: ['Escalated', 'amber'],
  uncertain: ['Uncertain', 'red'],
};

export function Badge({ of }: { of: keyof typeof BADGES }): VNode {
  const [text, tone] = BADGES[of] ?? [oneLine(of), ''];
  return <span class={`badge ${tone}`}>{text}</span>;
}
