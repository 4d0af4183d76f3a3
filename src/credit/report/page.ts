// The packet's first page, for people.
import { type Html, html, page } from '../page.ts';
import type { Figures, PolicyUse } from './figures.ts';

export interface Report extends Figures {
  /** Days in `timeZone`, both included. */
  period: { since: string | null; until: string | null; timeZone: string };
  madeAt: string;
  signer: string;
}

/** Below this, one loan more or less moves a ratio a long way. */
const FEW = 30;

const count = (value: number): string => value.toLocaleString('en');
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const time = (iso: string): string => `${iso.slice(0, 16).replace('T', ' ')} UTC`;

export function reportPage(report: Report): string {
  const { period, decisions, verdicts, reasons, audit } = report;
  const share = (part: number): string[] => [count(part), percent(part / decisions)];
  const body = html`<p>${count(decisions)} decisions from ${period.since ?? 'the first recorded'} to ${period.until ?? 'the latest'} (${period.timeZone}). Made ${time(report.madeAt)}.</p>
<p>This is evidence of what was decided, and under which rules. It is not a finding of compliance. It may show sanctions and suspicious-activity flags: do not give it to applicants.</p>
<h2>Verdicts</h2>
${table(
  ['Verdict', 'Decisions', 'Share'],
  Object.entries(verdicts).map(([verdict, total]) => [verdict, ...share(total)]),
)}
<p>Blocks and refusals with no notice recorded here: ${count(report.withoutNotice)}. What became of an escalated loan is not recorded.</p>
<h2>Reasons</h2>
${table(
  ['Code', 'Reason', 'Decisions', 'Share'],
  reasons.map((reason) => [reason.code, reason.label ?? '(erased)', ...share(reason.decisions)]),
)}
<h2>Policy versions</h2>
${table(['Policy', 'Thresholds', 'Used', 'Decisions'], report.policies.map(policyRow))}
<h2>Approval rates by group</h2>
${groupsOf(report)}
<h2>Evidence</h2>
<p>When this was made, the chain of ${count(audit.decisions)} decisions was unbroken. Of the period's, ${count(audit.rerun)} had a valid signature and gave the same result when decided again, and ${count(report.erased)} were erased.</p>
<p>Signer: <code>${report.signer}</code>
Head: <code>${audit.head}</code></p>
<p>The files in evidence/ are signed. To check them, and this page, decisions.csv and the policies against them, get the lender's public key by another route, and run:
<code>shadow credit verify FOLDER --public-key signer.pem</code></p>`;
  return page('en', "Credit decisions: examiner's packet", body);
}

function policyRow({
  hash,
  name,
  thresholds,
  signedAt,
  first,
  last,
  decisions,
}: PolicyUse): (string | Html)[] {
  const signed = signedAt ? `signed ${time(signedAt)}` : 'not signed by the lender';
  return [
    html`${name ?? '(erased)'}<br><code>${hash.slice(0, 12)}</code><br>${signed}`,
    html`${Object.entries(thresholds ?? {}).map(([limit, value]) => html`${limit} ${value}<br>`)}`,
    html`${time(first)}<br>to ${time(last)}`,
    count(decisions),
  ];
}

function groupsOf({ groups }: Report): Html {
  if (!groups) return html`<p>No groups were supplied.</p>`;
  const rows = groups.rates.map(({ group, decided, approved, rate, ratio, belowFourFifths }) => {
    const notes = [belowFourFifths && 'below four fifths', decided < FEW && `fewer than ${FEW} loans`];
    return [
      group,
      count(decided),
      count(approved),
      percent(rate),
      ratio?.toFixed(3) ?? '',
      notes.filter(Boolean).join('; '),
    ];
  });
  return html`${table(['Group', 'Loans', 'Approved', 'Rate', 'Ratio', 'Note'], rows)}
<p>The lender supplied the groups afterwards: they bore on no verdict, and are not in the evidence. Each loan counts once, by its latest decision, and an escalated one as not approved. The ratio is to the highest rate. A low one is a reason to look further, not proof of discrimination. Decisions in no group: ${count(groups.ungrouped)}.</p>`;
}

function table(headings: string[], rows: (string | Html)[][]): Html {
  if (rows.length === 0) return html`<p>None.</p>`;
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>\n${body}</table>`;
}
