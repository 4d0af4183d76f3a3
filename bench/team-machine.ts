// A developer's machine for the team suite: it makes sessions as an agent leaves them, and signs them in batches.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { sha256 } from '#crypto';
import { canonicalize } from '../src/evidence/canonical.ts';
import { hashLink } from '../src/evidence/chain.ts';
import { signCheckpoint } from '../src/evidence/checkpoint.ts';
import { signStatement } from '../src/evidence/key-chain.ts';
import { Edge, hashLeaf } from '../src/evidence/merkle.ts';
import { commitCanonical, randomHex } from '../src/ledger/capture.ts';
import { newPrivateKey, signerFrom } from '../src/ledger/keys/signer.ts';
import type { Leaf } from '../src/ledger/postgres/batch.ts';
import { newHeader } from '../src/ledger/streams.ts';
import type { Server } from '../src/team/sync/enrolment.ts';
import { encodePush, type Hello, tokenDigest } from '../src/team/sync/protocol.ts';

export const SESSION_EVENTS = 200;
const PROJECTS = 20;
/** Characters of text in an event, in turn: 600 on average, and one in sixteen long enough to be compressed. */
const LENGTHS = [80, 300, 120, 900, 60, 200, 450, 150, 4000, 100, 700, 250, 90, 1500, 300, 400];

/** Real code and prose, since what search costs depends on the variety of words. As JSON, less the closing quote. */
const TEXTS = ((): string[] => {
  const files = globSync(['src/**/*.ts', 'docs/*.md'], {
    cwd: join(import.meta.dirname, '..'),
    absolute: true,
  });
  const all = files
    .sort()
    .map((path) => readFileSync(path, 'utf8'))
    .join('');
  return Array.from({ length: 1000 * LENGTHS.length }, (_, nth) => {
    const start = (nth * 104_729) % (all.length - 4000);
    return JSON.stringify(
      all.slice(start, start + (LENGTHS[nth % LENGTHS.length] as number)).toWellFormed(),
    ).slice(0, -1);
  });
})();

export const projectOf = (nth: number): string => `git:${sha256(String(nth % PROJECTS)).slice(0, 40)}`;

let written = 0;

export class Machine {
  readonly sessions: string[] = [];
  readonly #signer = signerFrom(newPrivateKey());
  readonly #origin = `shadow/${randomHex()}`;
  readonly #edge = new Edge();
  #head = '';
  #call = '';

  constructor(
    private readonly nth: number,
    readonly server: Server,
  ) {}

  hello(): Hello {
    const terms = { type: 'enrol' as const, origin: this.#origin, token: tokenDigest(this.server.token) };
    return { statement: signStatement(terms, this.#signer), name: `machine-${this.nth}` };
  }

  /** The body of a push of its next events, and the size that the server must then answer. */
  nextPush(events: number): { body: Buffer; size: number } {
    const from = this.#edge.size;
    const leaves = Array.from({ length: events }, () => this.#nextLeaf());
    const { size } = this.#edge;
    const checkpoint = signCheckpoint({ origin: this.#origin, size, root: this.#edge.root() }, this.#signer);
    return { body: encodePush({ from, leaves, checkpoint, seen: from, proof: [] }), size };
  }

  #nextLeaf(): Leaf {
    const { size } = this.#edge;
    const seq = size % SESSION_EVENTS;
    const at = new Date(Date.UTC(2026, 0, 1) + 60_000 * size + this.nth).toISOString();
    let header: string | undefined;
    if (seq === 0) {
      const id = randomUUID();
      this.sessions.push(id);
      header = canonicalize(
        newHeader(id, { name: this.nth % 5 ? 'claude-code' : 'codex', version: '2.1.0' }, at),
      );
      this.#head = sha256(header);
    }
    const [type, actor, extensions, data] = this.#say(seq);
    const { text: payload, hash: payloadHash } = commitCanonical(data);
    const link = {
      seq,
      ts_utc: at,
      event_type: type,
      actor,
      payload_hash: payloadHash,
      prev_hash: this.#head,
    };
    this.#head = hashLink(link, extensions);
    this.#edge.push(hashLeaf(this.#head));
    return {
      stream: this.sessions.at(-1) as string,
      header,
      seq,
      type,
      at,
      actor,
      extensions,
      payload,
      payloadHash,
    };
  }

  /** Every text ends in a word of its own, as output holds ids and hashes. */
  #say(seq: number): [type: string, actor: string, extensions: string, data: string] {
    const id = randomHex();
    const key = `"key":"${id}"`;
    const text = `${TEXTS[written++ % TEXTS.length]} ${id.slice(0, 12)}"`;
    const project = this.nth + this.sessions.length;
    const folder = `/home/dev/project${project % PROJECTS}`;
    if (seq === 0)
      return [
        'session_start',
        'system',
        `{${key},"project":"${projectOf(project)}"}`,
        `{"cwd":"${folder}","project":"${folder}"}`,
      ];
    if (seq % 33 === 1) return ['prompt', 'user', `{${key}}`, `{"text":${text}}`];
    if (seq % 3 === 0)
      return ['tool_result', 'tool', `{"call":"${this.#call}",${key}}`, `{"output":${text}}`];
    if (seq % 3 === 1) {
      const tokens = '"tokens":{"cacheRead":9000,"cacheWrite":0,"input":120,"output":80}';
      return ['model_output', 'model', `{${key},"model":"claude-sonnet-4-5",${tokens}}`, `{"text":${text}}`];
    }
    this.#call = `toolu_${id}`;
    const [tool, data] =
      seq % 12 === 2
        ? ['Write', `{"edits":[{"path":"${folder}/src/part${seq}.ts"}],"input":{"content":${text}}}`]
        : ['Bash', `{"input":{"command":${text}}}`];
    return ['tool_call', 'agent', `{"call":"${this.#call}",${key},"tool":"${tool}"}`, data];
  }
}
