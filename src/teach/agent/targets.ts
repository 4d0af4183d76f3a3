// Puts parameters in a target, so that it means each run's own row or choice.
import { countIn } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import type { Step } from './agent.ts';
import { isPick } from './choices.ts';
import { growthOf, isDistinctive, type Parameters } from './parameters.ts';
import type { Target } from './step.ts';
import { isSlot, mapStrings, parametersIn } from './template.ts';

/** Longer words near a control are prose, not the title of its card. */
const MAX_TITLE = 30;

export function boundTarget(
  step: Demonstrated,
  target: Target,
  parameters: Parameters,
  next?: Demonstrated,
): Target {
  const bind = (text: string): string => parameters.targetText(step, text);
  const varies = (text?: string): boolean => text !== undefined && parametersIn(bind(text)).length > 0;
  const isWhole = (text?: string): boolean => text !== undefined && isSlot(bind(text));
  if (isWhole(target.within) || (isPick(step) && parameters.isEntered(step))) return mapStrings(target, bind);
  // A parameter identifies a row better than any cell that merely stood beside it in the demonstration.
  const cells = (step.cells ?? []).filter(({ row }) => target.row || !parameters.isOffered(step, row));
  const cell =
    cells.find(({ row }) => row === target.row && isWhole(row)) ??
    cells.find(({ row }) => isWhole(row)) ??
    (varies(target.name)
      ? undefined
      : cells.find(({ row }) => varies(row) && (target.row !== undefined || row.length <= MAX_TITLE)));
  if (!cell && !varies(target.name)) {
    // The heading lets `scale` tell that a column of that name was meant to choose the record.
    return mapStrings(isDatum(step) ? { ...target, label: step.heading } : target, bind);
  }
  const within = cells.some(({ row }) => row === target.within) ? undefined : target.within;
  const { row, column, part, leading } = cell ?? {};
  const inRow = { ...target, row, column, part, leading, within };
  const isData =
    cell && !varies(target.name ?? target.holding) && (opensRecord(step) || editsCell(step, next));
  return mapStrings(
    isData ? { ...inRow, name: undefined, holding: undefined, label: step.heading } : inRow,
    bind,
  );
}

/** What the step keeps of the demonstration's record: the row itself, or a cell that its dialog repeats. */
export function doubtsAboutRow(shown: Demonstrated, { action, target, dialogs = [] }: Step): string[] {
  if (!target || action !== 'click') return [];
  const hint = (text: string): string => `give --param NAME=${JSON.stringify(text)}`;
  if (parametersIn(Object.values(target).join('\n')).length === 0) {
    const record = opensRecord(shown) ? target.name : target.column && target.row;
    return record ? [`every run takes this same row; for each to have its own, ${hint(record)}`] : [];
  }
  const asked = dialogs.map(({ message }) => message);
  const said = shown.cells?.find(
    ({ row }) => isDistinctive(row) && row !== target.name && countIn(asked, row) > 0,
  );
  return said
    ? [
        `its dialog has words of this row, so a run on another stops; to choose the row by them instead, ${hint(said.row)}`,
      ]
    : [];
}

/** A cell that becomes a field, or that field. In the next row it holds something else. */
function editsCell({ target, heading }: Demonstrated, next?: Demonstrated): boolean {
  const opensField =
    target?.role === 'cell' && /^(type|select)$/.test(next?.action ?? '') && next?.heading === heading;
  return heading !== undefined && (opensField || target?.holding !== undefined);
}

const isDatum = ({ target, heading }: Demonstrated): boolean =>
  Boolean(/^(link|cell)$/.test(target?.role ?? '') && target?.name && heading && !/action/i.test(heading));

/** "Ann Lee" in the column Customer opens a page about her. In the next row, that link has other words. */
function opensRecord(step: Demonstrated): boolean {
  const { target, effect } = step;
  return Boolean(
    isDatum(step) && effect?.url && !effect.writes && target?.name && growthOf(step, target.name) >= 0,
  );
}
