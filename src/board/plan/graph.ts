// What rows say of each other: ids, needs and the milestone rule.
import { blocking, type Plan, type Row, warning } from './plan.ts';

/** What people write for `| needs:`. It is legal, as an unknown field or as part of the proof, and orders nothing. */
const NEARLY_NEEDS =
  /\b(needs?|deps?|depends([ _-]?on)?|requires|blocked[ _-]?by|after(?=:)):? \\?~[0-9a-z]{4}\b/i;

export function checkGraph(plan: Plan): void {
  const { rows, findings } = plan;
  for (const { problem } of rows) if (problem) findings.push(problem);

  const byId = new Map<string, Row>();
  for (const row of rows) {
    const twin = byId.get(row.id);
    if (twin) {
      row.problem = blocking(row.line, 'ID-DUP', `${row.id} is on lines ${twin.line} and ${row.line}`);
      twin.problem = row.problem;
      findings.push(row.problem);
    } else byId.set(row.id, row);
  }

  const typed = new Set(plan.receipts.map(({ id }) => id));
  const members = plan.milestones.map((): Row[] => []);
  for (const row of rows) {
    members[row.milestone]?.push(row);
    // The board decides whether this stops the row, since the ledger may hold the missing one as accepted.
    const dangling = row.needs.filter((need) => !byId.has(need));
    if (dangling.length > 0)
      findings.push(blocking(row.line, 'NEEDS-DANGLE', `there is no row ${dangling.join(', ')}`));
    const fields = Object.entries(row.other ?? {}).map((field) => field.join(': '));
    const unread = NEARLY_NEEDS.exec([row.proof?.value, ...fields].join('\n'))?.[0];
    if (unread)
      findings.push(warning(row.line, 'NEEDS-UNREAD', `"${unread}" orders nothing: write \`| needs: ~id\``));
    if (row.state === 'completed' && !typed.has(row.id)) {
      findings.push(blocking(row.line, 'COMPLETED-NO-PROOF', `${row.id} has no PROOF line under Progress`));
    }
  }

  for (const [at, siblings] of members.entries()) {
    const { title, hasUnreadable } = plan.milestones[at] ?? {};
    const closing = siblings.filter(({ dod }) => dod);
    if (title && siblings.length > 1 && closing.length !== 1 && !hasUnreadable) {
      findings.push(
        blocking(
          siblings[0]?.line ?? 0,
          'DOD-COUNT',
          `mark exactly one of the milestone's rows (DoD), not ${closing.length}`,
        ),
      );
    }
    if (siblings.every(({ dod, state }) => dod || state === 'completed')) continue;
    for (const row of closing.filter(({ state }) => state === 'completed')) {
      findings.push(
        blocking(row.line, 'DOD-EARLY', `${row.id} is completed before the rest of its milestone`),
      );
    }
  }
  checkCycles(plan, byId);
}

/** Depth first, with a stack of its own, since a chain of needs may be as long as the plan. */
function checkCycles({ rows, findings }: Plan, byId: Map<string, Row>): void {
  const depths = new Map<Row, number | 'done'>();
  for (const start of rows) {
    if (depths.has(start)) continue;
    depths.set(start, 0);
    const path = [{ row: start, next: 0 }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      if (top.next === top.row.needs.length) {
        depths.set(top.row, 'done');
        path.pop();
        continue;
      }
      const need = byId.get(top.row.needs[top.next++] as string);
      const depth = need && depths.get(need);
      if (!need || depth === 'done') continue;
      if (depth === undefined) {
        depths.set(need, path.length);
        path.push({ row: need, next: 0 });
      } else if (need.problem?.check !== 'NEEDS-CYCLE') {
        const cycle = path.slice(depth).map(({ row }) => row);
        const names = cycle.slice(0, 8).map(({ id }) => id);
        const finding = blocking(need.line, 'NEEDS-CYCLE', `these rows need each other: ${names.join(', ')}`);
        findings.push(finding);
        for (const row of cycle) row.problem = finding;
      }
    }
  }
}
