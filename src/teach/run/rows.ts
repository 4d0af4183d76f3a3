// Reads a CSV file into each row's values. It is read whole first, so a fault stops a job before it starts.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { keyOf, openTable, type Row } from '../../csv/table.ts';
import { ShadowError } from '../../error.ts';
import type { Agent, Step } from '../agent/agent.ts';
import { isEntry } from '../agent/entries.ts';
import { parametersIn } from '../agent/template.ts';
import { titleOf } from '../agent/wording.ts';
import { checkNames, type Values, valuesFor } from './inputs.ts';
import { isShortened } from './spelling.ts';

export interface SheetRow {
  /** As a spreadsheet shows it. */
  number: number;
  /** What the row and `set` give. */
  given: Values;
  values: Values;
}

const MAX_ROWS = 100_000;
const MAX_BYTES = 100_000_000;

/** Each of `vars` is a heading to use and no other, or `PARAMETER=HEADING`. `set` holds for every row. */
export async function readRows(path: string, agent: Agent, vars: string[], set: Values): Promise<SheetRow[]> {
  const wanted = headingsFor(agent, vars, set);
  const keys = new Set(wanted.map(([, heading]) => keyOf(heading)));
  const table = openTable(path, (cell) => keys.has(keyOf(cell)));
  const columns = wanted.map(([name, heading]) => ({ name, at: columnOf(path, table?.header, heading) }));
  const forgotten = Object.keys(agent.parameters).find(
    (name) =>
      !Object.hasOwn(set, name) &&
      !columns.some((column) => column.name === name) &&
      table?.header.some((cell) => keyOf(cell) === keyOf(name)),
  );
  if (forgotten) {
    const hint = `add --var ${forgotten}, or give every row one value with --set`;
    throw new ShadowError('USAGE', `--var leaves out ${forgotten}, for which ${path} has a column`, hint);
  }
  const ignored = table?.header.filter((_, at) => !columns.some((column) => column.at === at)) ?? [];
  if (vars.every((given) => given.includes('='))) checkIgnored(path, agent, ignored);
  const tooLarge = (limit: string): ShadowError =>
    new ShadowError('LIMIT_EXCEEDED', `${path} has more than ${limit}`, 'split it');
  if (statSync(path).size > MAX_BYTES) throw tooLarge(`${MAX_BYTES} bytes`);

  function read({ number, cells, fault }: Row): SheetRow {
    const invalid = (cause: string): ShadowError =>
      new ShadowError(
        'INPUT_INVALID',
        `row ${number} of ${path}: ${cause}`,
        'correct the file; no row was run',
      );
    if (fault) throw invalid(fault);
    const own = columns.map(({ name, at }) => [name, tidy(cells[at] as string)] as const);
    if (own.some(([, value]) => value.includes('\ufffd'))) throw invalid('it is not saved as CSV UTF-8');
    const [shortened] = own.find(([, value]) => isShortened(value)) ?? [];
    if (shortened)
      throw invalid(`a spreadsheet has shortened the number in ${shortened}; write all its digits`);
    if (own.every(([, value]) => value === '')) throw invalid('each cell that the agent needs is empty');
    const given = { ...set, ...Object.fromEntries(own) };
    try {
      return { number, given, values: valuesFor(agent, given, dirname(path)) };
    } catch (error) {
      throw error instanceof ShadowError ? invalid(error.message) : error;
    }
  }

  const rows: SheetRow[] = [];
  for await (const batch of table?.batches() ?? []) {
    for (const row of batch) if (rows.push(read(row)) > MAX_ROWS) throw tooLarge(`${MAX_ROWS} rows`);
  }
  if (rows.length > 0) return rows;
  throw new ShadowError('INPUT_INVALID', `${path} has no row below its header`, 'add the rows to run');
}

/** What the page calls each field, group of choices and list's column for which a row has no value of its own. */
function fixedIn(steps: Step[]): string[] {
  const taken = new Set<string>();
  return steps.flatMap(({ action, target, value = '' }, at) => {
    if (!target) return [];
    const { role, name, label, row, column, within } = target;
    const varies = (text = ''): boolean => parametersIn(text).length > 0;
    const [isShared, opener] = [taken.has(value), steps[at - 1]];
    if (varies(value)) taken.add(value);
    const titles = [varies(row) ? undefined : column];
    if (role === 'radio') titles.push(varies(name) ? undefined : within);
    else if (isEntry({ action })) titles.push(varies(value) && !isShared ? undefined : titleOf(target));
    else if (/^(link|cell)$/.test(role) && name)
      titles.push(varies(`${name}${row}${within}`) ? undefined : label);
    else if (role === 'option' && !varies(name) && opener?.action === 'click' && opener.target)
      titles.push(titleOf(opener.target));
    return titles.filter((title) => title !== undefined);
  });
}

/** A column named after one of those was surely meant for it. Signing in is the same for every row. */
function checkIgnored(path: string, { name, steps }: Agent, headings: string[]): void {
  const fixed = fixedIn(steps.slice(steps.findIndex(({ secret }) => secret) + 1));
  const heading = headings.find((cell) => keyOf(cell) && fixed.some((field) => keyOf(field) === keyOf(cell)));
  if (heading === undefined) return;
  throw new ShadowError(
    'INPUT_INVALID',
    `${path} has a column "${heading}", but ${name} would ignore it, and do that part as in the demonstration`,
    'make it a parameter with `shadow teach synthesize --param`, or name the columns to use with --var',
  );
}

function headingsFor(agent: Agent, vars: string[], set: Values): [parameter: string, heading: string][] {
  checkNames(agent, Object.keys(set));
  const open = Object.keys(agent.parameters).filter((name) => !Object.hasOwn(set, name));
  const named = (heading: string): string =>
    open.find((name) => name === heading) ??
    open.find((name) => keyOf(name) === keyOf(heading) || open.length === 1) ??
    heading;
  const chosen = vars.map((given): [string, string] => {
    const [, name, heading = given] = /^([^=]+)=(.+)$/.exec(given) ?? [];
    return [name ?? named(heading), heading];
  });
  // To say where one parameter is does not excuse the others.
  const rest = vars.every((given) => given.includes('=')) ? open : [];
  const pairs = [...new Map([...rest.map((name) => [name, name] as const), ...chosen])];
  const names = chosen.map(([name]) => name);
  checkNames(agent, names);
  const twice = names.find((name, at) => names.indexOf(name) < at || Object.hasOwn(set, name));
  if (twice)
    throw new ShadowError('USAGE', `${twice} is given twice`, 'give each parameter one column or value');
  if (pairs.length > 0) return pairs;
  const hint = 'name one with `shadow teach synthesize --param`';
  throw new ShadowError('USAGE', `${agent.name} has no parameter for the rows to fill`, hint);
}

function columnOf(path: string, header: string[] = [], heading: string): number {
  const exact = header.filter((cell) => cell === heading);
  const [found, second] = exact.length > 0 ? exact : header.filter((cell) => keyOf(cell) === keyOf(heading));
  if (found !== undefined && second === undefined) return header.indexOf(found);
  const [fault, hint] = found
    ? ['more than one column', 'rename one']
    : ['no column', 'add it, or name another with --var PARAMETER=COLUMN; no row was run'];
  throw new ShadowError('INPUT_INVALID', `${path} has ${fault} "${heading}"`, hint);
}

/** Spaces around a word are a slip, but those of a text with several lines may be its layout. */
function tidy(cell: string): string {
  return /[\r\n]/.test(cell) ? cell.replace(/\r\n?/g, '\n') : cell.trim();
}
