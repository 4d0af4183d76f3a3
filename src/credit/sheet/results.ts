// The file that says what became of each loan.
import { CsvFile } from '../../csv/file.ts';
import type { RowResult } from '../batch.ts';
import type { Fault } from './loans.ts';

export function openResults(path: string, source: string): CsvFile<RowResult> {
  const headings = ['row', 'loan_id', 'verdict', 'reason_codes', 'decision_id', 'error'];
  return new CsvFile(path, [source], headings, ({ row, loan_id, final_verdict, codes, id, errors }) => {
    return [row, loan_id, final_verdict, codes?.join(' '), id, errors && describeFaults(errors)];
  });
}

export function describeFaults(faults: Fault[]): string {
  return faults
    .map(({ column, cause }) => (column === null ? cause : `column "${column}": ${cause}`))
    .join('; ');
}
