// Answers "why is this line here?". Call `refresh` with the sessions and edits indexes first.
import { ShadowError } from '../../error.ts';
import { asObject, asString } from '../../json.ts';
import { dataOf, eventAt, type StoredEvent } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { extensionOf, modelBehind, promptBehind } from './cause.ts';
import { History } from './history.ts';
import { isBare } from './lines.ts';
import { originOf, problemWith } from './proof.ts';
import { Scope } from './scope.ts';
import type { Target } from './target.ts';
import { findWriter } from './writer.ts';

export interface Explanation {
  session: string;
  /** Of the tool call that made the edit. */
  seq: number;
  prompt: string | null;
  model: string | null;
  at: string;
  /** Whether the edit, its result, the prompt and the model are those that the ledger signed. */
  verified: boolean;
  /** Why not. */
  problem?: string;
  host: string;
  tool: string | null;
  /** The file's path when it was edited. */
  path: string;
  promptSeq: number | null;
  /** The subagent that made the edit. */
  agent: string | null;
}

export function explainLine(ledger: Ledger, target: Target): Explanation {
  const scope = new Scope(ledger, target);
  const writer = findWriter(new History(ledger, scope, target));
  if (!writer) throw notRecorded(target, scope);

  const { path } = writer;
  const [call, result] = [eventAt(ledger, writer.call.leaf) as StoredEvent, eventAt(ledger, writer.result)];
  const prompt = promptBehind(ledger, call);
  const model = modelBehind(ledger, call, prompt);
  const problem = problemWith(ledger, call, prompt, [result, model]);
  const { session, host } = originOf(ledger, call.stream);
  return {
    session,
    seq: call.seq,
    prompt: (prompt && asString(asObject(dataOf(prompt)).text)) ?? null,
    model: (model && extensionOf(model, 'model')) ?? null,
    at: call.at,
    verified: problem === undefined,
    problem,
    host,
    tool: extensionOf(call, 'tool') ?? null,
    path,
    promptSeq: prompt?.seq ?? null,
    agent: extensionOf(call, 'agent') ?? null,
  };
}

function notRecorded({ name, text }: Target, scope: Scope): ShadowError {
  const [cause, hint] = scope.hasOnlyHashes
    ? [
        'sessions of this project were kept as hashes only, or erased',
        'try `git blame`; later edits are traced unless config.json sets "hashesOnly"',
      ]
    : isBare(text)
      ? ['it has too little content to tie it to one edit', 'ask about a line near it']
      : [
          'no recorded edit wrote it as it stands',
          'try `git blame`: edits by hand or by a shell command are not seen',
        ];
  return new ShadowError('NOT_FOUND', `${name} is not recorded: ${cause}`, hint);
}
