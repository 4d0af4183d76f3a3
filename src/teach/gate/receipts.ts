// The gate's verdicts. Each is an event under the ledger's signature, bound to the hash of an agent's text.
import { ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import type { Json } from '../../json.ts';
import { dataOf, eventAt, type StoredEvent, selectEvents } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { appendOwn } from '../../ledger/own-streams.ts';
import { proveEvent } from '../../ledger/prove.ts';
import { findStream, OWN_PREFIX, type Stream } from '../../ledger/streams.ts';
import type { Redactor } from '../../redact/index.ts';
import type { AgentFile } from '../agent/file.ts';

const STREAM = 'teach/gate';

export interface Receipt {
  name: string;
  hash: string;
  passed: boolean;
  at: string;
  /** Its event's place in the ledger. */
  leaf: number;
}

/** A verdict's payload. */
export interface Trial {
  name: string;
  path: string;
  /** The test site, or null for the recorded responses. */
  url: string | null;
  reason?: string;
}

export function signVerdict(
  ledger: Ledger,
  redact: Redactor,
  { agent, hash, path }: AgentFile,
  { url, reason }: Pick<Trial, 'url' | 'reason'>,
): Receipt & { signer: string; checkpoint: string } {
  const data = redact({ name: agent.name, path, url, ...(reason && { reason }) } satisfies Trial & Json);
  const extensions = { agent: agent.name, hash, passed: reason === undefined };
  return ledger.write((writer) => {
    const leaf = appendOwn(writer, STREAM, { type: 'teach.gate', actor: 'system', data, extensions });
    writer.finish();
    const receipt = receiptOf(eventAt(ledger, leaf as number) as StoredEvent);
    return { ...receipt, signer: fingerprint(ledger.signer.publicKey), checkpoint: ledger.tip().note };
  });
}

/** Throws unless the latest verdict on this very text is a pass, and is under the signed checkpoint. */
export function checkGated(ledger: Ledger, { agent, hash, path }: AgentFile): void {
  ledger.read(() => {
    const [event] = verdicts(ledger, "extensions ->> 'hash' = ?", hash);
    if (event) proveEvent(ledger, streamOf(ledger) as Stream, event);
    if (event && receiptOf(event).passed) return;
    const [earlier] = verdicts(ledger, "extensions ->> 'agent' = ? AND extensions ->> 'passed'", agent.name);
    const cause = event
      ? 'failed the gate'
      : earlier
        ? 'was edited after it passed the gate'
        : 'has not passed the gate';
    throw new ShadowError('REFUSED', `${path} ${cause}`, 'run `shadow teach gate` on it');
  });
}

/** The latest verdict under each name, newest first. A trial is null once it is erased. */
export function latestVerdicts(ledger: Ledger): (Receipt & { trial: Trial | null })[] {
  const latest = new Map<string, Receipt & { trial: Trial | null }>();
  for (const event of verdicts(ledger, 'true')) {
    const receipt = receiptOf(event);
    if (!latest.has(receipt.name))
      latest.set(receipt.name, { ...receipt, trial: dataOf(event) as Trial | null });
  }
  return [...latest.values()];
}

const streamOf = (ledger: Ledger): Stream | undefined => findStream(ledger, OWN_PREFIX + STREAM);

function verdicts(ledger: Ledger, condition: string, ...values: string[]): Generator<StoredEvent> {
  const stream = streamOf(ledger)?.id ?? null;
  return selectEvents(ledger, `WHERE stream = ? AND ${condition} ORDER BY seq DESC`, stream, ...values);
}

function receiptOf({ extensions, at, leaf }: StoredEvent): Receipt {
  const { agent: name, hash, passed } = JSON.parse(extensions);
  return { name, hash, passed, at, leaf };
}
