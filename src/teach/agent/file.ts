// Reads and writes agent.yaml, which people edit.
import { hash } from 'node:crypto';
import { resolve } from 'node:path';
import { Document, parseDocument, Scalar, visit } from 'yaml';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { readUtf8, replaceFile, statInput } from '../../files.ts';
import { AGENT, type Agent, type Step } from './agent.ts';
import type { Action } from './step.ts';
import { mapStrings, parametersIn } from './template.ts';

const MAX_BYTES = 5_000_000;
const HEADER = ' Edit freely, then run `shadow teach gate` again. The format is in docs/teach-agents.md.';

const NEEDS: Partial<Record<Action, (keyof Step)[]>> = {
  navigate: ['url'],
  press: ['key'],
  select: ['target', 'value'],
  upload: ['target', 'value'],
  collect: ['target', 'as'],
};

export interface AgentFile {
  path: string;
  agent: Agent;
  /** SHA-256 of its text, whichever line ends that has. */
  hash: string;
}

/** The file is read once, so that what was hashed is what runs. */
export function openAgent(path: string): AgentFile {
  if (statInput(path).size > MAX_BYTES) throw invalid(path, `is larger than ${MAX_BYTES} bytes`);
  const text = readUtf8(path, 'INPUT_INVALID').replaceAll('\r\n', '\n');
  return { path: resolve(path), agent: parseAgent(text, path), hash: hash('sha256', text) };
}

export function parseAgent(source: string, path = 'the agent'): Agent {
  const parsed = z.safeParse(AGENT, parseYaml(source, path));
  const faults = parsed.success
    ? faultsOf(parsed.data)
    : parsed.error.issues.map(({ path, message }) => `${placeOf(path)}: ${message}`);
  if (parsed.success && faults.length === 0) return parsed.data;
  throw invalid(path, `is not an agent: ${faults.slice(0, 10).join('; ')}`);
}

export function writeAgent(path: string, agent: Agent): void {
  const document = new Document(agent, { aliasDuplicateObjects: false });
  document.commentBefore = HEADER;
  visit(document, {
    Map(_, node) {
      if (node.has('role') || node.has('src')) node.flow = true;
    },
  });
  const source = document.toString({ lineWidth: 0 });
  // What is written can be read.
  parseAgent(source, 'what the recording gives');
  replaceFile(path, source);
}

function parseYaml(source: string, path: string): unknown {
  const document = parseDocument(source, { logLevel: 'silent' });
  const [error] = document.errors;
  // The parser's own message quotes the line, which may hold a secret.
  if (error) throw invalid(path, `is not YAML: ${error.code} at line ${error.linePos?.[0].line}`);
  visit(document, {
    Alias() {
      throw invalid(path, 'uses a YAML alias');
    },
    // `value: 007` means those three characters.
    Scalar(_, node, ancestors) {
      const key = String((ancestors.at(-1) as { key?: unknown }).key);
      const isText =
        typeof node.value === 'number' ? !/^(tab|step)$/.test(key) : /^(value|example|name|row)$/.test(key);
      if (isText && typeof node.value !== 'string') node.value = node.source;
    },
    // `value: {pet}` means the parameter, though YAML reads it as a map.
    Map(_, { flow, items: [only, other] }) {
      return flow && only && !other && only.value === null ? new Scalar(`{${only.key}}`) : undefined;
    },
  });
  return document.toJS();
}

function placeOf([first, second, ...rest]: PropertyKey[]): string {
  if (first === 'steps' && typeof second === 'number') return [`step ${second + 1}`, ...rest].join(' ');
  return [first ?? 'top level', second ?? [], ...rest].flat().join('.');
}

function faultsOf(agent: Agent): string[] {
  const faults: string[] = [];
  const unused = new Set(Object.keys(agent.parameters));
  const checkParameters = (place: string, text: string): string => {
    for (const name of parametersIn(text)) {
      unused.delete(name);
      if (!Object.hasOwn(agent.parameters, name)) faults.push(`${place}: {${name}} is not in parameters`);
    }
    return text;
  };
  agent.steps.forEach((step, index) => {
    const place = `step ${index + 1}`;
    for (const field of NEEDS[step.action] ?? ['target']) {
      if (step[field] === undefined) faults.push(`${place}: ${step.action} needs ${field}`);
    }
    if (step.action === 'type' && (step.value === undefined) === (step.secret === undefined)) {
      faults.push(`${place}: type needs either value or secret`);
    }
    if (step.secret && !agent.secrets.includes(step.secret))
      faults.push(`${place}: ${step.secret} is not in secrets`);
    if (step.url && !/^https?:\/\//i.test(step.url))
      faults.push(`${place}: url must begin with http:// or https://`);
    mapStrings(step, (text) => checkParameters(place, text));
  });
  checkParameters('outcome', agent.invariants.outcome ?? '');
  checkParameters('url', agent.url);
  for (const name of unused) faults.push(`parameters: nothing uses {${name}}, so its value would be ignored`);
  for (const host of agent.invariants.egress) {
    if (/[/*\s]/.test(host)) faults.push(`egress: write ${host} as one host, such as cdn.example.com`);
  }
  return faults;
}

function invalid(path: string, fault: string): ShadowError {
  const hint = 'correct it, or make it again with `shadow teach synthesize`';
  return new ShadowError('INPUT_INVALID', `${path} ${fault}`, hint);
}
