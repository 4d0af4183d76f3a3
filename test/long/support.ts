// A user who has used every feature, and chance that is the same in each run.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { openShadow } from '../../dist/index.js';
import { newProject, planOf, row } from '../board/support.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { ROOT } from '../support/shadow.ts';

export const EXAMPLE = '65993257-94b8-478b-9738-689cd2d39d28';
export const LOAN = { credit_score: 742, debt_to_income: 0.31, loan_to_value: 0.7, amount: 250000 };

export async function using(home, work) {
  const shadow = await openShadow({ home });
  try {
    return await work(shadow);
  } finally {
    await shadow.close();
  }
}

/** `backup` is a file that holds all of it. */
export async function seasonedProject(rows = [row('aaaa'), row('bbbb')]) {
  const project = newProject(planOf(...rows));
  const backup = join(scratch(), 'backup.db');
  await using(project.user.home, async (shadow) => {
    await shadow.import({ paths: [join(ROOT, 'examples/claude-code')] });
    await shadow.remember({ content: 'Keep prices in whole cents', projectDir: project.root });
    await shadow.creditDecide({ loan: LOAN });
    await shadow.boards({ repo: project.root });
    await shadow.reindex();
    await shadow.backup({ output: backup });
  });
  return { ...project, backup };
}

export function copyOf(home, folder = scratch()) {
  cpSync(home, join(folder, '.shadow'), { recursive: true });
  return join(folder, '.shadow');
}

export function transcriptOf(...prompts) {
  const session = claudeSession();
  return session.save(
    scratch(),
    prompts.map((text) => session.prompt(text)),
  );
}

/** `below(n)` is a whole number from 0 to n - 1. Set SHADOW_TEST_SEED to try other cases. */
export function chance() {
  const seed = Number(process.env.SHADOW_TEST_SEED ?? 1);
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 65_521 });
  let at = 0;
  const below = (limit) => numbers[at++ % numbers.length] % limit;
  return { below, pick: (list) => list[below(list.length)] };
}
