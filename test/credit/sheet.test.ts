import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { READERS, Unclear } from '../../src/credit/sheet/cells.ts';
import { loan, newLender } from './support.ts';

test.each([
  ['debt_to_income', ['36%', '36 %', '0.36', '0,36', '.36', '36,0%'], 0.36],
  ['debt_to_income', ['28.1%'], 0.281],
  [
    'amount',
    ['$48,000', '48000', '48,000.00', '48.000,00 €', '48 000', '48\u202f000,00', "48'000", 'USD 48000'],
    48_000,
  ],
  ['amount', ['1,234,567.5', '1.234.567,50'], 1_234_567.5],
  ['fair_lending_review_flag', ['TRUE', 'Yes', '1'], true],
  [
    'market_proxy_prices',
    ['100 99.5 98', '100; 99,5; 98', '100,99.5,98', '100, 99.5, 98', '[100,99.5,98]'],
    [100, 99.5, 98],
  ],
  ['aml_flags', ['pep, structuring', 'pep|structuring'], ['pep', 'structuring']],
  ['aml_flags', ['No', 'FALSE', 'None', 'N/A'], undefined],
  ['loan_id', ['0012', '="0012"'], '0012'],
  ['sector', ['Commercial Real Estate'], 'commercial_real_estate'],
  ['sector', ['Health Care', 'health-care'], 'healthcare'],
])('%s reads %j', (field, texts, value) => {
  for (const text of texts) expect(READERS[field](text, field), text).toEqual(value);
});

test.each([
  ['debt_to_income', 'DTI', ['36', 'high', '0x1']],
  ['debt_to_income', 'DTI (%)', ['0.36', '1.5']],
  ['amount', 'Amount', ['48.000', '4,8000', '48k', '(48,000)', '1,234,56']],
  ['loan_id', 'ID', ['1.23457E+15']],
  ['fair_lending_review_flag', 'Flag', ['maybe']],
])('%s under "%s" refuses %j', (field, heading, texts) => {
  for (const text of texts) expect(READERS[field](text, heading), text).toBeInstanceOf(Unclear);
});

test.each([
  ['plain', 'loan_id,credit_score,debt_to_income,loan_to_value,amount\né,740,0.3,0.7,250000'],
  [
    'with a title, from Windows',
    '\ufeffQ1 loans;;;;\r\n\r\nLoan ID;CREDIT SCORE;DTI;LTV %;Amount ($)\r\n;;;;\r\né;740;30%;70;$250,000\r\n',
  ],
  [
    'with the usual other columns',
    'Loan #,Borrower Name,FICO,DTI,LTV,Amount,Term (months),Interest Rate,Loan Purpose,Annual Income\né,x,740,.3,.7,250000,360,6%,car,1',
  ],
  [
    'in UTF-16',
    Buffer.from('\ufeffid\tFICO\tDTI\tLTV\tAmount\tRace\r\né\t740\t0,3\t0,7\t250 000\tx\r\n', 'utf16le'),
  ],
])('a file %s gives the same loan', async (_, content) => {
  const { shadow, file } = await newLender();
  expect(await shadow.creditDecideSheet({ path: file('loans.csv', content) })).toMatchObject({
    rows: 1,
    decided: 1,
  });
  expect((await shadow.creditDecision({ id: 'é' })).request).toEqual({ loan: loan({ loan_id: 'é' }) });
});

test('every row is accounted for, the good ones are decided, and written cells stay text', async () => {
  const { run, file, folder, shadow } = await newLender();
  const rows = [
    'ID,Score,DTI,LTV,Amount,Notes',
    '=1+1,740,30%,70%,1000,"two\nlines"',
    'b,740,36,70%,1000,',
    '',
    'c,740,30%,70%,$48,000,',
    'd,7400,30%,70%,,',
    'e,600,30%,70%,1000,',
    'f,"740,30%,70%,1000,',
    'g,740,30%,70%,1000,',
  ];
  const { status, stdout } = run(
    'credit',
    'decide',
    file('loans.csv', rows.join('\n')),
    '-o',
    'out.csv',
    '--json',
  );
  const { results, ...tally } = JSON.parse(stdout);
  expect([status, tally]).toMatchObject([
    1,
    { ok: false, rows: 6, decided: 2, rejected: 4, ignoredColumns: ['Notes'] },
  ]);
  expect(
    results.map(({ row, final_verdict, errors }) => [
      row,
      final_verdict ?? errors.map(({ column }) => column),
    ]),
  ).toEqual([
    [2, 'approve'],
    [3, ['DTI']],
    [5, [null]],
    [6, ['Score', 'Amount']],
    [7, 'block'],
    [8, [null]],
  ]);
  const written = parse(readFileSync(join(folder, 'out.csv')), { bom: true, columns: true });
  expect([written.length, written[0].loan_id, written[4].decision_id]).toEqual([6, "'=1+1", results[4].id]);
  expect([written[1].error, written[5].error]).toEqual([
    expect.stringMatching(/36 is ambiguous: write 36%/),
    expect.stringMatching(/not read/),
  ]);
  expect((await shadow.creditVerify()).rerun).toBe(2);
});

test('rows that an open quotation mark swallows are not lost without a word', async () => {
  const { shadow, file } = await newLender();
  const notes = ['"call back', 'x', '"late, twice"', '"""Urgent""\nhe said"', '"Urgent" he said'];
  const rows = notes.map((note) => `740,0.3,0.7,1,${note}`);
  const path = file('loans.csv', ['fico,dti,ltv,amount,notes', ...rows].join('\n'));
  const output = file('out.csv', '');
  expect(await shadow.creditDecideSheet({ path, output })).toMatchObject({ decided: 2, rejected: 1 });
  expect(readFileSync(output, 'utf8')).toMatch(/^2,.*this row and the 2 below it were not read/m);
});

test('an empty cell between tabs keeps its place', async () => {
  const { shadow, file } = await newLender();
  const path = file(
    'loans.txt',
    'sector\tfico\tkyc\tdti\tltv\tamount\taml flags\n\t740\t\t0.3\t0.7\t1\tSAR filed.\n',
  );
  expect((await shadow.creditDecideSheet({ path })).verdicts.refuse_to_serve).toBe(1);
});

test('a column that may be a misspelt flag stops the file, and a dry run records nothing', async () => {
  const { shadow, file } = await newLender();
  const path = file('loans.csv', 'fico,dti,ltv,amount,fair_lending_reveiw_flag\n740,0.3,0.7,1,yes\n');
  await expect(shadow.creditDecideSheet({ path })).rejects.toThrow(/no field "fair_lending_reveiw_flag"/);
  await expect(shadow.creditDecideSheet({ path })).rejects.toMatchObject({
    hint: expect.stringContaining('--ignore fairlendingreveiwflag'),
  });
  const ignore = ['Fair lending reveiw flag'];
  await expect(shadow.creditDecideSheet({ path, ignore, output: path })).rejects.toThrow(/overwrite/);
  expect((await shadow.creditDecideSheet({ path, ignore, dryRun: true })).decided).toBe(1);
  expect((await shadow.creditVerify()).decisions).toBe(0);
});

test('a row of totals or averages is never signed as a loan', async () => {
  const { shadow, file } = await newLender();
  const names = ['Total Care Ltd', 'Li Sum', 'Max'];
  const labels = ['Average', 'Grand total:', 'East Average', 'Total (3 loans)', 'Average of all', 'Minimum'];
  const rows = [...names, ...labels].map((name) => `,${name},740,0.3,0.7,1`);
  const path = file('loans.csv', ['id,name,fico,dti,ltv,amount', ...rows].join('\n'));
  expect(await shadow.creditDecideSheet({ path })).toMatchObject({
    decided: names.length,
    rejected: labels.length,
  });
});

test('a small figure under a % heading is offered both of its meanings', () => {
  expect(READERS.debt_to_income('1', 'DTI (%)').cause).toBe('1 is ambiguous: write 1% or 100%');
});

test('a workbook is told from a sheet with no header', async () => {
  const { shadow, file } = await newLender();
  const refused = shadow.creditDecideSheet({ path: file('loans.xlsx', 'PK\x03\x04\x14') });
  await expect(refused).rejects.toMatchObject({ hint: 'save its sheet as CSV UTF-8' });
});
