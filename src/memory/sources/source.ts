// What a lesson cites.

export type Source = {
  kind: 'file' | 'commit' | 'url' | 'event' | 'receipt' | 'note';
  /** As it is typed: `src/cart.ts:10-20`, `commit:…`, `event:SESSION#SEQ`. A file is relative to its checkout. */
  ref: string;
  /** What it was when it was cited. A source without one cannot be checked. */
  hash?: string;
  /** Of a shared file: what `hash` is keyed with, in place of a machine's secret. */
  salt?: string;
  /** Of a receipt: its file. */
  file?: string;
  /** Of a line range: how many lines and bytes it had, by which it is found again when it has moved. */
  size?: Size;
  /** Of a line range: how often the file held those lines. */
  times?: number;
};

export type Size = [lines: number, bytes: number];

export type Status = 'fresh' | 'changed' | 'gone' | 'unchecked';

export interface CheckedSource extends Pick<Source, 'kind' | 'ref'> {
  status: Status;
}
