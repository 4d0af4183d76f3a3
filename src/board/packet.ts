// What a seat is given to work from, and the commands that it is told to run.
import type { Board } from './board.ts';
import { isNested, type Place } from './place.ts';
import { type Plan, type Row, spell } from './plan/plan.ts';
import { quoteWord } from './plan/words.ts';

const MAX_PACKET = 4000;

/** What a command needs in order to find this plan from anywhere in its repository. */
export const planOption = (place: Place): string =>
  isNested(place) ? ` --entity ${place.entity.slice(0, 12)}` : '';

/** `proof` is as `spell` gives it, and `where` as `planOption` does. */
export function finishCommand(id: string, proof: string, seat: string, where = ''): string {
  if (proof.startsWith('gate')) return `ask the person to run: shadow answer '${id}' 'THEIR ANSWER'${where}`;
  const own = `--row '${id}' --by ${quoteWord(seat)}${where}`;
  return proof.startsWith('read') ? `shadow return ${own} --observed 'WHAT YOU SAW'` : `shadow accept ${own}`;
}

/** If it must be cut, the longest lines lose their ends, so that every label stays. */
export function packetOf(board: Board, plan: Plan, row: Row, seat: string, most = MAX_PACKET): string {
  const milestone = plan.milestones[row.milestone];
  const closing = plan.rows.find((other) => other.dod && other.milestone === row.milestone);
  const proof = spell(row.proof);
  const lines = [
    `/goal ${board.projectOf(plan)} — ${milestone?.title || row.text}`,
    `AUTHORITY: ${board.place.path}`,
    `MODE: ${plan.brief.Mode ?? 'explore'}${plan.brief.Loop ? ` (loop: ${plan.brief.Loop})` : ''}`,
    `RESUME: [${row.state}] ${row.text} ${row.id}`,
    `PROOF: ${proof}`,
    milestone?.tools && `TOOLS: ${milestone.tools}`,
    closing && `DoD: ${closing.text} ${closing.id}`,
    row.proof?.kind === 'gate' && 'PERSON-GATED: only a person can finish this row.',
    `RAILS: Work on this row alone, and leave its proof as it is. Commit, then ${finishCommand(row.id, proof, seat, planOption(board.place))}`,
  ].filter((line): line is string => Boolean(line));

  const cut = (width: number): string =>
    lines
      .map((line) => (line.length > width ? `${line.slice(0, width - 1).toWellFormed()}…` : line))
      .join('\n');
  let width = most;
  while (width > 12 && cut(width).length >= most) width = Math.floor(width * 0.9);
  return cut(width);
}
