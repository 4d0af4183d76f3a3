import { oneLine } from '../../text/format.ts';

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

/** As in 1.2M. */
export function compact(value: number): string {
  return COMPACT.format(value);
}

/** The last part of a folder's path. */
export function projectName(folder: string | null | undefined): string {
  return oneLine(folder?.split(/[\\/]/).findLast(Boolean) ?? 'No project');
}

export function shortId(id: string): string {
  return oneLine(id.replace(/^([\da-f-]{8})[\da-f-]{8,}(?=(@\d+)?$)/, '$1'));
}

export function tokensIn(tokens: Record<string, number>): number {
  return Object.values(tokens).reduce((sum, amount) => sum + amount, 0);
}
