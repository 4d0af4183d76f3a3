import { ShadowError } from '../../error.ts';

export interface Where {
  repo?: string;
  entity?: string;
}

export interface RowOptions extends Where {
  row?: string;
  task?: string;
  by?: string;
}

export const whereOf = ({ repo, entity }: Where): Where => ({ repo, entity });

export function rowOf({ row, task }: RowOptions, [operand]: string[]): string | undefined {
  const given = new Set([row, task, operand].filter((id) => id !== undefined));
  if (given.size > 1)
    throw new ShadowError('USAGE', `several rows were named: ${[...given].join(', ')}`, 'name one');
  return [...given][0];
}

export function required<Value>(value: Value | undefined, flag: string): Value {
  if (value === undefined) throw new ShadowError('USAGE', `${flag} is missing`, 'add it, or see --help');
  return value;
}
