// What a plan file says. Lines count from 1, and line 0 is the whole plan.
import { splitWords } from './words.ts';

export const STATES = ['pending', 'in_progress', 'blocked', 'completed'] as const;
export type State = (typeof STATES)[number];

export const PROJECT = /^[a-z][a-z0-9-]{1,47}$/i;
export const PRIORITY = /^[1-5]$/;

export interface Proof {
  kind: 'cmd' | 'read' | 'gate';
  value: string;
}

export interface Row {
  id: string;
  state: State;
  text: string;
  dod: boolean;
  /** Null only where `problem` says why. */
  proof: Proof | null;
  needs: string[];
  other?: Record<string, string>;
  line: number;
  /** Its place in `Plan.milestones`. */
  milestone: number;
  /** The finding that stops this row. */
  problem?: Finding;
}

export interface Milestone {
  /** Empty for rows that stand under no heading. */
  title: string;
  tools: string | null;
  line: number;
  end: Spot;
  /** Whether it holds a line that was meant as a row and has no id. */
  hasUnreadable?: boolean;
}

/** Where a new list item goes: after this line, with this indent and bullet. */
export interface Spot {
  after: number;
  bullet: string;
}

export interface Finding {
  line: number;
  check: string;
  severity: 'blocking' | 'warning';
  detail: string;
}

/** A PROOF line under Progress. Anyone can type one, so it proves nothing. */
export interface TypedReceipt {
  id: string;
  check: string;
  result: string;
}

export interface Plan {
  brief: Record<string, string>;
  milestones: Milestone[];
  rows: Row[];
  receipts: TypedReceipt[];
  /** For each Deferred line that has a wake, the rows that it names. */
  deferred: string[][];
  contradictions: { line: number; ids: string[] }[];
  findings: Finding[];
  /** Absent with their sections. */
  tasksEnd?: Spot;
  progressEnd?: Spot;
}

export function blocking(line: number, check: string, detail: string): Finding {
  return { line, check, severity: 'blocking', detail };
}

export function warning(line: number, check: string, detail: string): Finding {
  return { line, check, severity: 'warning', detail };
}

export function describeFinding({ line, check, detail }: Finding): string {
  return `${line > 0 ? `line ${line}: ` : ''}${check} ${detail}`;
}

export function idsIn(text: string): string[] {
  return text.toLowerCase().match(/~[0-9a-z]{4}(?![0-9a-z])/g) ?? [];
}

/** Undefined unless it is a command. */
export function argvOf(proof: Proof | null): string[] | undefined {
  const split = proof?.kind === 'cmd' ? splitWords(proof.value) : undefined;
  return split && 'argv' in split ? split.argv : undefined;
}

export function spell(proof: Proof | null): string {
  return proof ? `${proof.kind} ${proof.value}` : '';
}
