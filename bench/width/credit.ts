import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { Shadow } from '../../src/index.ts';
import { newPath, type Place, plain, type Work } from './work.ts';

export const LOAN = { credit_score: 702, debt_to_income: 0.33, loan_to_value: 0.74, amount: 180_000 };

/** The first loan of the ledger, which was declined. */
const id = 'L0';
const PARTIES = {
  creditor: 'Example Lender',
  creditorAddress: '1 Example Street',
  creditorPhone: '555-0100',
  agency: 'Example Agency',
  agencyAddress: '2 Example Avenue',
};

const asFlags = (input: Record<string, string>): string[] =>
  Object.entries(input).map(([name, value]) => `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}=${value}`);

async function newPolicy(place: Place, shadow: Shadow): Promise<string> {
  const path = newPath(place, '.json');
  const { rules } = await shadow.creditPolicy();
  writeFileSync(path, JSON.stringify({ ...rules, name: randomUUID() }));
  return path;
}

export const CREDIT: Work[] = [
  {
    name: 'credit decide',
    call: ({ dir }, _, input = { loan: { ...LOAN, loan_id: randomUUID() } }) => ({
      cli: ['credit', 'decide', `${dir}/../loan.json`],
      library: ['creditDecide', input],
      http: ['/api/loan-council', input],
      mcp: ['shadow_loan_council', input],
    }),
  },
  {
    name: 'credit deliberate, with no model',
    call: ({ dir }, _, input = { loan: LOAN }) => ({
      cli: ['credit', 'deliberate', `${dir}/../loan.json`],
      library: ['creditDeliberate', input],
      http: ['/api/deliberate', input],
    }),
  },
  {
    name: 'credit decisions',
    call: () => ({
      cli: ['credit', 'decisions'],
      library: ['creditDecisions'],
      http: ['/api/decisions'],
      mcp: ['shadow_recall'],
    }),
  },
  {
    name: 'credit show',
    call: () => ({
      cli: ['credit', 'show', id],
      library: ['creditDecision', { id }],
      http: [`/api/decisions/${id}`],
    }),
  },
  {
    name: 'credit calibration',
    call: () => ({ library: ['creditCalibration'], mcp: ['shadow_calibration'] }),
  },
  {
    name: 'credit notice',
    call: () => ({
      cli: ['credit', 'notice', id, ...asFlags(PARTIES)],
      library: ['creditNotice', { id, ...PARTIES }],
    }),
  },
  plain('credit policy', 'creditPolicy', undefined, 'shadow_scenarios'),
  {
    name: 'credit policy sign',
    prepare: newPolicy,
    call: (_, path) => ({ cli: ['credit', 'policy', 'sign', path], library: ['creditSignPolicy', { path }] }),
  },
  // These read every decision, so they go through one way only.
  {
    name: 'credit decide --what-if',
    prepare: newPolicy,
    call: (_, policy) => ({ library: ['creditWhatIf', { policy }] }),
  },
  { name: 'credit report', call: (place) => ({ cli: ['credit', 'report', '-o', newPath(place)] }) },
  { name: 'credit verify', call: () => ({ cli: ['credit', 'verify'] }) },
];
