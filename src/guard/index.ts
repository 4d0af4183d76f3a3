/** Judges what an agent is about to do. Pure: it runs nothing and reads no file, store or network. */
import { redactText } from '../redact/index.ts';
import { accessRisk, vitalRisk } from './access.ts';
import { findInjections } from './injection.ts';
import { Places } from './places.ts';
import { type Finding, findingOf, type Risk, type Severity } from './risks.ts';
import { inspectCommand } from './shell/index.ts';
import { urlRisk } from './urls.ts';

export interface Subject {
  /** A shell script, or a program followed by its arguments. */
  command?: string | readonly string[];
  /** The folder that the command runs in, where a tool call names one. */
  workdir?: string;
  /** Paths about to be read or otherwise touched. */
  filePath?: string | readonly string[];
  /** Paths about to be written or deleted. */
  writes?: readonly string[];
  url?: string;
  /** A prompt, a tool's result or other text. It is never read as a command. */
  content?: string;
}

export interface GuardOptions {
  /** Deny every high or critical finding, not only the catastrophic. */
  strict: boolean;
  home: string;
  shadowHome: string;
  cwd?: string;
}

export interface Judgement {
  allowed: boolean;
  /** The worst severity, from 0 to 1. */
  riskScore: number;
  summary: string;
  /** Worst first, and at most one for each reason. */
  findings: Finding[];
}

const SCORES: Record<Severity, number> = { low: 0.15, medium: 0.4, high: 0.7, critical: 1 };
const EVIDENCE_LENGTH = 200;
/** Redaction leaves a header that stands alone, but the key may follow in the next piece of text. */
const PRIVATE_KEY_HEADER = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;

/** Never throws, and takes linear time. A command too complex to judge is denied. */
export function judge(subject: Subject, options: GuardOptions): Judgement {
  const findings = [...risksOf(subject, options)]
    .map(([risk, evidence]) => findingOf(risk, excerpt(evidence), options.strict))
    .sort((a, b) => Number(b.blocked) - Number(a.blocked) || SCORES[b.severity] - SCORES[a.severity]);
  const [worst] = findings;
  return {
    allowed: !worst?.blocked,
    riskScore: Math.max(0, ...findings.map(({ severity }) => SCORES[severity])),
    summary: summaryOf(worst),
    findings,
  };
}

/** Each risk with its first evidence. Subjects come from hosts' payloads, so a field may not be text. */
function risksOf(subject: Subject, options: GuardOptions): Map<Risk, string> {
  const { command, filePath, writes, url, content } = subject;
  const places = new Places(options, textsOf(subject.workdir)[0]);
  const risks = new Map<Risk, string>();
  const report = (risk: Risk | undefined, evidence: string): void => {
    if (risk && !risks.has(risk)) risks.set(risk, evidence);
  };

  const words = Array.isArray(command) ? command.map(String) : textsOf(command);
  if (words.length > 0) inspectCommand(words, places, report);
  for (const path of textsOf(filePath)) report(accessRisk('read', places.locate(path), places), path);
  for (const text of textsOf(writes)) {
    const path = places.locate(text);
    report(accessRisk('write', path, places) ?? vitalRisk(path, places), text);
  }
  for (const address of textsOf(url)) report(urlRisk(address, places), address);
  for (const text of [words.join(' '), ...textsOf(url), ...textsOf(content)]) {
    const redacted = redactText(text);
    if (redacted !== text) report('secretText', fromFirstChange(text, redacted));
    if (text !== content) continue;
    const header = text.includes('PRIVATE KEY') && PRIVATE_KEY_HEADER.exec(text);
    if (header) report('secretText', header[0]);
    findInjections(redacted, report);
  }
  return risks;
}

function textsOf(field: unknown): string[] {
  return [field].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}

function fromFirstChange(text: string, redacted: string): string {
  let at = 0;
  while (at < text.length && text[at] === redacted[at]) at++;
  return redacted.slice(Math.max(redacted.lastIndexOf('\n', at) + 1, at - EVIDENCE_LENGTH / 4));
}

/** Redacts before it cuts, since half a secret is no longer recognised. */
function excerpt(evidence: string): string {
  const redacted = redactText(evidence).trim();
  const cut = redacted.length > EVIDENCE_LENGTH ? `${redacted.slice(0, EVIDENCE_LENGTH - 1)}…` : redacted;
  return cut.toWellFormed();
}

function summaryOf(worst: Finding | undefined): string {
  if (!worst) return 'Allowed. No risk was found.';
  return worst.blocked
    ? `Denied. ${worst.reason} ${worst.recommendation}`
    : `Allowed with a warning. ${worst.reason}`;
}
