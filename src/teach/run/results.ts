// The file that says what became of each row.
import { CsvFile } from '../../csv/file.ts';
import type { AgentFile } from '../agent/file.ts';
import type { RowResult } from './scale.ts';

const OWN = ['row', 'status', 'run', 'reason'];

export function openResults(
  path: string,
  rows: string,
  file: AgentFile,
  given: string[],
): CsvFile<RowResult> {
  const gathered = [...new Set(file.agent.steps.flatMap((step) => step.as ?? []))];
  const headings = [
    'row',
    ...given.map((name) => (OWN.includes(name) ? `${name} (given)` : name)),
    'status',
    ...gathered.map((name) => ([...OWN, ...given].includes(name) ? `${name} (collected)` : name)),
    'run',
    'reason',
  ];
  return new CsvFile(
    path,
    [rows, file.path],
    headings,
    ({ row, values, status, collected, id, step, reason }) => [
      row,
      ...given.map((name) => values[name]),
      status,
      ...gathered.map((name) => collected?.[name]),
      id,
      reason && (step ? `step ${step}: ${reason}` : reason),
    ],
  );
}
