// One run's stream in the ledger.
import { setTimeout as sleep } from 'node:timers/promises';
import { ShadowError } from '../../error.ts';
import type { Json, JsonObject } from '../../json.ts';
import { GroupCommit } from '../../ledger/group-commit.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { appendOwn, type OwnEvent } from '../../ledger/own-streams.ts';
import type { Redactor } from '../../redact/index.ts';

const PATIENCE_MS = 30_000;

export const runStream = (id: string): string => `teach/run/${id}`;

export class RunLog {
  #waiting: OwnEvent[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly redact: Redactor,
    private readonly id: string,
  ) {}

  /** It is written by the next `flush`. */
  add(type: 'run' | 'step' | 'commit' | 'end', data: object, extensions: JsonObject = {}): this {
    this.#waiting.push({
      type: `teach.${type}`,
      actor: 'agent',
      at: new Date().toISOString(),
      data: this.redact(JSON.parse(JSON.stringify(data)) as Json),
      extensions: { ...extensions, run: this.id },
    });
    return this;
  }

  /** Never fails as LEDGER_BUSY, on which the server would start the whole run again. */
  async flush(): Promise<void> {
    const events = this.#waiting.splice(0);
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
      try {
        return await GroupCommit.of(this.ledger).write((writer) => {
          for (const event of events) appendOwn(writer, runStream(this.id), event);
        });
      } catch (cause) {
        if (!(cause instanceof ShadowError && cause.code === 'LEDGER_BUSY')) throw cause;
        if (Date.now() < deadline) continue;
        const hint = `see how far it came with \`shadow teach runs ${this.id}\``;
        throw new ShadowError('WRITE_FAILED', `the run was not recorded: ${cause.message}`, hint, { cause });
      }
    }
  }
}
