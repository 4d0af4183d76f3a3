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

/** Namesakes get as much of their paths as tells them apart, with the name first, since a long option is cut at its end. */
export function projectNames(folders: string[]): string[] {
  const paths = folders.map((folder) => folder.split(/[\\/]/).filter(Boolean));
  const endOf = (path: string[], length: number): string => path.slice(-length).join('/');
  return paths.map((path, at) => {
    const isShared = (length: number): boolean =>
      paths.some((other) => other !== path && endOf(other, length) === endOf(path, length));
    let length = 1;
    while (length < path.length && isShared(length)) length++;
    const above = path.slice(-length, -1).join('/');
    return projectName(folders[at]) + (above && ` (${oneLine(above)})`);
  });
}

export function shortId(id: string): string {
  return oneLine(id.replace(/^([\da-f-]{8})[\da-f-]{8,}(?=(@\d+)?$)/, '$1'));
}

export function tokensIn(tokens: Record<string, number>): number {
  return Object.values(tokens).reduce((sum, amount) => sum + amount, 0);
}
