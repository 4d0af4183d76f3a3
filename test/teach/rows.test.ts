import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRows } from '../../src/teach/run/rows.ts';
import { scratch } from '../support/needs.ts';

const click = (target) => ({ action: 'click', target });
const type = (name) => ({ action: 'type', target: { role: 'textbox', name }, value: '{city}' });

test.each([
  ['Name', (value) => [click({ role: 'link', name: 'Edit', row: value, column: 'Name' })]],
  ['Plan', (value) => [{ action: 'check', target: { role: 'radio', name: value, within: 'Plan' } }]],
  ['Owner', (value) => [click({ role: 'combobox', name: 'Owner' }), click({ role: 'option', name: value })]],
  ['Ship to', (value) => [{ ...type('Ship to'), value: value === 'Ann' ? '{city}' : value }]],
])('a column %s is refused unless a parameter varies what the page calls so', async (heading, stepsWith) => {
  const path = join(scratch(), 'rows.csv');
  writeFileSync(path, `city,other,${heading}\nRome,Bob,Bob\n`);
  const parameters = { city: { example: 'Oslo' }, other: { example: 'Ann' } };
  const read = (value, vars = []) =>
    readRows(path, { name: 'edit', parameters, steps: [type('City'), ...stepsWith(value)] }, vars, {});
  await expect(read('Ann')).rejects.toThrow(`has a column "${heading}", but edit would ignore it`);
  expect(await read('Ann', ['city', 'other'])).toHaveLength(1);
  expect(await read('{other}')).toHaveLength(1);
});
