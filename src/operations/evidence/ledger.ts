// Operations on the ledger as a whole.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { type Checkpoint, openCheckpointOf } from '../../evidence/checkpoint.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import { formatVerifierKey, noteKey } from '../../evidence/note.ts';
import { fingerprint, parsePublicKey, type Signer } from '../../evidence/public-key.ts';
import { readUtf8 } from '../../files.ts';
import { asString, parseObject } from '../../json.ts';
import { rebuild } from '../../ledger/indexes.ts';
import { auditKeys, currentSigner } from '../../ledger/keys/events.ts';
import { readersTrust } from '../../ledger/keys/trusted.ts';
import { type LedgerReason, Tampering } from '../../ledger/tampering.ts';
import { checkLookups, verifyLedger } from '../../ledger/verify-ledger.ts';
import { INDEXES } from '../indexes.ts';
import { operation } from '../operation.ts';

export type LedgerReport =
  | {
      ok: true;
      origin: string;
      events: number;
      streams: number;
      root: string;
      signer: string;
      /** The size of the outside checkpoint that the ledger extends. Without one, completeness is unproven. */
      since: number | null;
      completeness: 'unproven' | 'proven up to the checkpoint';
    }
  | {
      ok: false;
      reason: LedgerReason;
      session: string | null;
      failedSeq: number | null;
      cause: string;
      hint: string;
    };

export const verify = operation(
  'Verify every event in the ledger against its signed checkpoint.',
  z.strictObject({
    /** The path of a checkpoint that was kept elsewhere. */
    since: z.optional(z.string()),
    /** The path of the PEM key that must be the signer's. */
    publicKey: z.optional(z.string()),
  }),
  async (input, context): Promise<LedgerReport> => {
    try {
      const ledger = await context.evidence();
      const signer = currentSigner(ledger);
      const given =
        input.publicKey === undefined ? signer.publicKey : parsePublicKey(readUtf8(input.publicKey));
      if (!keysOf(signer).includes(given)) return unknownSigner(signer);
      const since = input.since === undefined ? undefined : readCheckpoint(input.since, signer, context.home);
      checkLookups(ledger);
      const { size, ...tree } = verifyLedger(ledger, { indexes: INDEXES, since, progress: context.progress });
      auditKeys(ledger);
      const completeness = since ? 'proven up to the checkpoint' : 'unproven';
      return {
        ok: true,
        events: size,
        ...tree,
        signer: fingerprint(signer.publicKey),
        since: since?.size ?? null,
        completeness,
      };
    } catch (error) {
      if (!(error instanceof Tampering)) throw error;
      const { reason, finding: cause, hint, place } = error;
      return { ok: false, reason, session: place.stream ?? null, failedSeq: place.seq ?? null, cause, hint };
    }
  },
);

function unknownSigner({ publicKey }: Signer): LedgerReport {
  const cause = `it cannot be verified with the key that you gave, which does not lead to its signer, ${fingerprint(publicKey)}`;
  const hint = 'check that you have the right key: `shadow keys show` lists those of this ledger';
  return { ok: false, reason: 'checkpoint_invalid', session: null, failedSeq: null, cause, hint };
}

/** As printed, with or without --json, and whatever an editor or a mail program did to its line ends. */
function readCheckpoint(path: string, signer: Signer, home: string): Checkpoint {
  const text = readUtf8(path);
  const lines = (asString(parseObject(text)?.checkpoint) ?? text).trim().split(/\r\n?|\n/);
  try {
    const note = `${lines.map((line) => line.trim()).join('\n')}\n`;
    return openCheckpointOf(note, readersTrust(home).known, signer.chain);
  } catch (cause) {
    if (!(cause instanceof ShadowError)) throw cause;
    throw new ShadowError(
      cause.code,
      `${path} is not a checkpoint of this ledger: ${cause.message}`,
      cause.hint,
    );
  }
}

export const checkpoint = operation(
  "Give the ledger's signed checkpoint, to keep elsewhere.",
  z.strictObject({}),
  async (_, context) => {
    const ledger = await context.evidence();
    const tip = ledger.read(() => ledger.tip());
    const verifierKey = formatVerifierKey(noteKey(tip.checkpoint.origin, ledger.signer.publicKey));
    return { ...tip.checkpoint, checkpoint: tip.note, verifierKey };
  },
);

export const reindex = operation(
  'Rebuild every index from the events.',
  z.strictObject({}),
  async (_, context) => {
    const ledger = await context.ledger();
    // Indexes are believed later, so they are built only from events that verify.
    const { size } = verifyLedger(ledger, { indexes: [], progress: context.progress });
    rebuild(ledger, INDEXES, context.progress);
    return { events: size, indexes: INDEXES.map(({ name }) => name) };
  },
);
