// The agents that the gate has seen, as their files are now.
import { ShadowError } from '../../error.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Agent } from '../agent/agent.ts';
import { type AgentFile, openAgent } from '../agent/file.ts';
import { latestVerdicts, type Receipt, type Trial } from './receipts.ts';

export interface KnownAgent extends Receipt {
  state: 'gated' | 'failed' | 'edited' | 'unreadable';
  trial: Trial | null;
  agent: Agent | null;
}

export function listAgents(ledger: Ledger): KnownAgent[] {
  return ledger
    .read(() => latestVerdicts(ledger))
    .map((verdict) => {
      const file = verdict.trial && tryOpen(verdict.trial.path);
      if (!file) return { ...verdict, state: 'unreadable', agent: null };
      const state = file.hash !== verdict.hash ? 'edited' : verdict.passed ? 'gated' : 'failed';
      return { ...verdict, state, agent: file.agent };
    });
}

/** A caller from outside may not choose which of this machine's files is sent to a site. */
export function uploads({ parameters }: Agent): boolean {
  return Object.values(parameters).some(({ file }) => file);
}

function tryOpen(path: string): AgentFile | undefined {
  try {
    return openAgent(path);
  } catch (error) {
    if (error instanceof ShadowError) return undefined;
    throw error;
  }
}
