// The rows of the board that are held, with how far each has come.
import { boardBriefing, type HeldRow } from '../../board/index.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { excerpt, flat } from '../line.ts';
import type { Project } from '../project.ts';
import type { Section } from './fit.ts';

export function claimSection(ledger: Ledger, { folder }: Project): Section {
  const board = boardBriefing(ledger, folder);
  const next = board?.next
    ? [`- Ready, and held by nobody on this machine: ${board.next.row} ${excerpt(board.next.text, 300)}`]
    : [];
  const unread = board?.isUnread
    ? ['- The plan has changed: `shadow status --by SEAT` shows what is ready']
    : [];
  const items = [...(board?.held ?? []).map(describe), ...next, ...unread].map((text) => ({ text }));
  return { title: 'The board', items, most: 4000 };
}

function describe({ row, seat, text, returnBy, isStale, filesChanged, commands, finish }: HeldRow): string {
  const facts = {
    Changed: excerpt(filesChanged.join(', '), 400),
    Ran: commands.map(({ command, outcome }) => `\`${excerpt(command, 120)}\` (${outcome})`).join(', '),
    'To finish': flat(finish),
  };
  return [
    flat(
      `- ${row} is held by ${seat}, ${isStale ? 'overdue since' : 'until'} ${returnBy}: ${excerpt(text, 300)}`,
    ),
    ...Object.entries(facts).flatMap(([name, value]) => (value ? `  ${name}: ${value}` : [])),
  ].join('\n');
}
