// The file that says what became of each row.
import { existsSync, statSync } from 'node:fs';
import { CsvFile } from '../../csv/file.ts';
import { openTable } from '../../csv/table.ts';
import { ShadowError } from '../../error.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { AgentFile } from '../agent/file.ts';
import { isOnRecord } from './history.ts';
import type { RowResult } from './scale.ts';

const OWN = ['row', 'status', 'run', 'reason'];

/** Earlier results may be all that is left of runs that a ledger has lost, as when a new machine got an old backup. */
export async function checkRemembered(ledger: Ledger, path: string): Promise<void> {
  const isFile = existsSync(path) && statSync(path).isFile();
  const table = isFile ? openTable(path, (cell) => OWN.includes(cell)) : undefined;
  const [status, run] = ['status', 'run'].map((name) => table?.header.indexOf(name) ?? -1) as [
    number,
    number,
  ];
  for await (const batch of table?.batches() ?? []) {
    const lost = batch.find(
      ({ cells }) =>
        /^(done|uncertain)$/.test(`${cells[status]}`) && cells[run] && !isOnRecord(ledger, cells[run]),
    );
    if (!lost) continue;
    throw new ShadowError(
      'CONFLICT',
      `${path} tells of rows that were sent, and this ledger lacks their runs, such as ${lost.cells[run]}; no row was run`,
      'take those rows out of the rows to send, and move the results away',
    );
  }
}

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
