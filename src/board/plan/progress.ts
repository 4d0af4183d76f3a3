// The Progress section: typed receipts, spikes and their decisions.
import type { Item } from './markdown.ts';
import { blocking, type Plan, warning } from './plan.ts';

const ENTRY = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)\s+(.*)$/;

export function readProgress(plan: Plan, items: Item[]): void {
  const { findings } = plan;
  const spikes = new Map<string, { line: number; ends?: string; isDecided?: boolean }>();
  let latest = '';
  for (const { text, line } of items) {
    const [, at, entry = ''] = ENTRY.exec(text.replace(/\\(?=[~|>])/g, '').replace('-&gt;', '->')) ?? [];
    if (at && at < latest) findings.push(warning(line, 'TS-ORDER', 'it is older than the line before it'));
    latest = at ?? latest;

    const [, id, claim = ''] = /^(~[0-9a-z]{4})\s+PROOF\b(.*)$/.exec(entry) ?? [];
    const [, kind, about = ''] = /^(SPIKE|DECISION)\s+(~[0-9a-z]{4})\b/.exec(entry) ?? [];
    const spike = spikes.get(about);
    if (id || /^\S*\s*~[0-9a-z]{4} PROOF\b/.test(text)) {
      const arrow = claim.lastIndexOf(' -> ');
      const check = claim.slice(0, Math.max(arrow, 0)).trim();
      const result = claim.slice(arrow + 4).trim();
      if (id && check && result) plan.receipts.push({ id, check, result });
      else
        findings.push(
          blocking(line, 'PROOF-RECEIPT-SHAPE', 'write `YYYY-MM-DDTHH:MM:SSZ ~id PROOF check -> result`'),
        );
    } else if (kind === 'DECISION') {
      if (spike) spike.isDecided = true;
      else findings.push(warning(line, 'ORPHAN-DECISION', `no spike ${about} was opened`));
    } else if (kind === 'SPIKE') {
      const ends = /\|\s*ends:\s*(\d{4}-\d\d-\d\d)/.exec(entry)?.[1];
      if (spike) findings.push(blocking(line, 'SPIKE-DUP', `${about} is a spike already`));
      else if (!ends) findings.push(blocking(line, 'SPIKE-NO-END', 'add `| ends: YYYY-MM-DD`'));
      else spikes.set(about, { line, ends });
    }
  }

  const today = new Date().toISOString().slice(0, 10);
  for (const [id, { line, ends = '', isDecided }] of spikes) {
    if (isDecided || ends >= today) continue;
    findings.push(blocking(line, 'SPIKE-EXPIRED-NO-DECISION', `${id} ended on ${ends} with no DECISION`));
    if (plan.brief.Mode?.toLowerCase() === 'ship') {
      findings.push(blocking(line, 'SHIP-OVER-OPEN-SPIKE', `decide ${id} before shipping`));
    }
  }
}
