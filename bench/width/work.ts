// What users ask for, spelt for each way in that offers it. Each call makes fresh input.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Shadow } from '../../src/index.ts';
import type { OperationName } from '../../src/operations/index.ts';
import { sampleTexts } from '../sample-text.ts';

export interface Call {
  cli?: string[];
  library?: [OperationName, object?];
  /** With a body it is a POST. */
  http?: [path: string, body?: object];
  mcp?: [tool: string, input?: object];
  hook?: object;
}

export interface Place {
  dir: string;
  /** The plan's id. */
  entity: string;
  /** Gives a row that nobody has claimed. */
  freeRow(): string;
  /** The address of a timestamp authority. */
  tsa: string;
  /** Calls as another agent than the library's. */
  http(call: NonNullable<Call['http']>): unknown;
}

export interface Work {
  name: string;
  /** Run before each call, and not timed. It gives the id or the path of what it made. */
  prepare?(place: Place, shadow: Shadow): string | Promise<string>;
  call(place: Place, made: string): Call;
}

export const text = sampleTexts(250);

export const query = (path: string, input: Record<string, string>): [string] => [
  `${path}?${new URLSearchParams(input)}`,
];

/** Beside the project. */
export const newPath = ({ dir }: Place, ending = ''): string => join(dir, '..', randomUUID() + ending);

/** For work that needs no input. Its name is also its command. */
export function plain(name: string, operation: OperationName, path?: string, tool?: string): Work {
  const call: Call = { cli: name.split(' '), library: [operation] };
  return { name, call: () => ({ ...call, ...(path && { http: [path] }), ...(tool && { mcp: [tool] }) }) };
}
