// Reads which group each loan is in.
import { keyOf, openTable } from '../../csv/table.ts';
import { ShadowError } from '../../error.ts';
import { nameOf } from '../engine/loan.ts';
import { readId, Unclear } from './cells.ts';
import { fieldOf } from './loans.ts';

/** By loan id. Groups that differ only in letter case or spacing are one, and a loan with an empty cell is in none. */
export async function readGroups(path: string, column = 'group'): Promise<Map<string, string>> {
  const isId = (cell: string): boolean => fieldOf(cell) === 'loan_id';
  const isGroup = (cell: string): boolean => keyOf(cell) === keyOf(column);
  const table = await openTable(path, (cell) => isId(cell) || isGroup(cell));
  const idAt = table?.header.findIndex(isId) ?? -1;
  const groupAt = table?.header.findIndex(isGroup) ?? -1;
  if (!table || idAt < 0 || groupAt < 0) {
    const hint = "name the groups' column with --group-column";
    throw new ShadowError('INPUT_INVALID', `${path} needs the columns "loan_id" and "${column}"`, hint);
  }
  const invalid = (row: number, cause: string): ShadowError =>
    new ShadowError('INPUT_INVALID', `row ${row} of ${path}: ${cause}`, 'correct the file');

  const groups = new Map<string, string>();
  const spellings = new Map<string, string>();
  for await (const rows of table.batches()) {
    for (const { number, cells, fault } of rows) {
      const id = readId(cells[idAt]?.trim() ?? '');
      const name = cells[groupAt]?.trim();
      if (fault) throw invalid(number, fault);
      if (!id || !name) continue;
      if (id instanceof Unclear) throw invalid(number, id.cause);
      if (`${id}${name}`.includes('\ufffd')) throw invalid(number, 'it is not saved as CSV UTF-8');
      const group = spellings.get(nameOf(name)) ?? name;
      if ((groups.get(id) ?? group) !== group)
        throw invalid(number, 'an earlier row puts this loan in another group');
      spellings.set(nameOf(name), group);
      groups.set(id, group);
    }
  }
  return groups;
}
