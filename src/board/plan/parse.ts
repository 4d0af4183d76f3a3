// Reads a plan's text. A bad line becomes a finding, and the rest is still read.
import { compareText } from '../../order.ts';
import { GLOBS_HINT, globsIn } from './globs.ts';
import { checkGraph } from './graph.ts';
import { LEASE_HINT, leaseIn } from './lease.ts';
import { checkLines } from './lines.ts';
import { type Item, lastFilled, literalText, outlineOf, plainText } from './markdown.ts';
import { blocking, idsIn, type Milestone, type Plan, PRIORITY, PROJECT, type Spot, warning } from './plan.ts';
import { readProgress } from './progress.ts';
import { readRow } from './row.ts';

const SECTIONS = ['Brief', 'Tasks', 'Deferred', 'Contradictions', 'Progress'] as const;
type Section = (typeof SECTIONS)[number];

/** Far above any real row, and it bounds the work of the patterns that read one. */
const MAX_ITEM = 20_000;

const BRIEF_VALUES = new Map<string, [isLegal: (value: string) => boolean, hint: string]>([
  [
    'Project',
    [(value) => PROJECT.test(value), "write a-z, digits and dashes; for now it has the folder's name"],
  ],
  ['Mode', [(value) => /^(explore|ship)$/i.test(value), 'the mode is explore or ship']],
  ['Priority', [(value) => PRIORITY.test(value), 'write a digit from 1, which sorts first, to 5']],
  ['Lease', [(value) => leaseIn(value) !== undefined, LEASE_HINT]],
  ['Plans', [(value) => globsIn(value) !== undefined, GLOBS_HINT]],
]);

export function parsePlan(text: string): Plan {
  // No-break spaces come with pasted text, and look like any other.
  const lines = text.replaceAll('\xa0', ' ').split(/\r\n?|\n/);
  const { blocks, accounted } = outlineOf(lines);
  const plan: Plan = {
    brief: {},
    milestones: [],
    rows: [],
    receipts: [],
    deferred: [],
    contradictions: [],
    findings: [],
  };
  const progress: Item[] = [];
  const seen: Section[] = [];
  let section: Section | undefined;
  let milestone: Milestone | undefined;
  let lastItem: Item | undefined;

  /** Notes where what is open ends, when a heading or the end of the file comes at `line`. */
  const close = (line: number): void => {
    const bullet = /^\s*(?:[-*+]|\d+[.)]) +/.exec(lines[(lastItem?.line ?? 0) - 1] ?? '')?.[0] ?? '- ';
    const spot: Spot = { after: lastItem?.end ?? lastFilled(lines, line - 1), bullet };
    if (milestone) milestone.end = spot;
    if (section === 'Tasks') plan.tasksEnd = { ...spot, after: lastFilled(lines, line - 1) };
    if (section === 'Progress') plan.progressEnd = spot;
    lastItem = undefined;
  };
  const open = (title: string, line: number): Milestone => {
    const opened = { title, tools: null, line, end: { after: line, bullet: '- ' } };
    plan.milestones.push(opened);
    return opened;
  };

  for (const block of blocks) {
    if ('level' in block) {
      if (block.level > 3) continue;
      close(block.line);
      if (block.level < 3) {
        const word = block.level === 2 && /^[^a-z]*([a-z]+)(?:$|[\s:])/.exec(block.text.toLowerCase())?.[1];
        section = SECTIONS.find((name) => name.toLowerCase() === word);
        if (section) seen.push(section);
      }
      milestone = block.level === 3 && section === 'Tasks' ? open(block.text, block.line) : undefined;
      continue;
    }
    if (!block.isNested) lastItem = block;
    if (section === 'Tasks') milestone ??= open('', block.line);
    const row =
      block.text.length > MAX_ITEM
        ? milestone && blocking(block.line, 'ROW-SHAPE', `it is longer than ${MAX_ITEM} characters`)
        : readRow(block.text, block.line, plan.milestones.length - 1);
    if (!row) {
      if (section === 'Progress') progress.push(block);
      else readNote(plan, section, milestone, block);
    } else if ('check' in row) {
      plan.findings.push(row);
      if (milestone) milestone.hasUnreadable = true;
    } else if (milestone) plan.rows.push(row);
    else if (row.problem) plan.findings.push(row.problem);
    else if (row.state !== 'completed') {
      plan.findings.push(
        warning(row.line, 'ROW-OUTSIDE-TASKS', `${row.id} is not under ## Tasks, so it is not on the board`),
      );
    }
  }
  close(lines.length + 1);

  checkSections(plan, seen);
  readProgress(plan, progress);
  checkLines(plan, lines, accounted);
  checkGraph(plan);
  plan.findings.sort((one, other) => one.line - other.line || compareText(one.check, other.check));
  return plan;
}

/** An item that is not a row. */
function readNote(
  plan: Plan,
  section: Section | undefined,
  milestone: Milestone | undefined,
  item: Item,
): void {
  const { line, isNested } = item;
  const text = plainText(item.text.slice(0, MAX_ITEM));
  const [, key, value = ''] = /^([a-z][\w ]{0,40}?) ?:\s*(.*)/i.exec(text) ?? [];
  if (section === 'Brief' && key) {
    const name =
      key.charAt(0).toUpperCase() + (key.includes(' ') ? key.slice(1) : key.slice(1).toLowerCase());
    if (Object.hasOwn(plan.brief, name)) return;
    const typed = literalText(item.text.replace(/^[^:]*:[*_]*/, ''));
    plan.brief[name] = name === 'Setup' || name === 'Plans' ? typed : value;
    const [isLegal, hint = ''] = BRIEF_VALUES.get(name) ?? [];
    if (isLegal?.(plan.brief[name]) === false)
      plan.findings.push((name === 'Mode' ? blocking : warning)(line, `${name.toUpperCase()}-ILLEGAL`, hint));
  } else if (milestone && key?.toLowerCase() === 'tools') milestone.tools ??= value;
  else if (isNested || /^none\b/i.test(text)) return;
  else if (section === 'Contradictions') plan.contradictions.push({ line, ids: idsIn(text) });
  else if (section === 'Deferred') {
    if (/\bwake:\s*\S/i.test(text)) plan.deferred.push(idsIn(text));
    else plan.findings.push(blocking(line, 'DEFER-NO-WAKE', 'say what brings it back: `| wake: CONDITION`'));
  }
}

function checkSections({ findings }: Plan, seen: Section[]): void {
  for (const name of ['Brief', 'Tasks', 'Progress'] as const) {
    if (!seen.includes(name)) findings.push(warning(0, 'SECTION-MISSING', `there is no ## ${name}`));
  }
  const ranks = [...new Set(seen)].map((name) => SECTIONS.indexOf(name));
  if (ranks.some((rank, at) => rank < (ranks[at - 1] ?? 0))) {
    findings.push(warning(0, 'SECTION-ORDER', `the usual order is ${SECTIONS.join(', ')}`));
  }
  if (!seen.includes('Tasks') && findings.some(({ check }) => check === 'ROW-OUTSIDE-TASKS')) {
    findings.push(blocking(0, 'ROWS-WITHOUT-TASKS', 'put the rows under a ## Tasks heading'));
  }
}
