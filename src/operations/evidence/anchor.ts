import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, ShadowError } from '../../error.ts';
import { fingerprint, isSequence, verifyFile } from '../../evidence/index.ts';
import { evidenceIn } from '../../evidence/report.ts';
import { isStore } from '../../evidence/store-file.ts';
import { readInput, replaceFile } from '../../files.ts';
import { asString, type JsonObject } from '../../json.ts';
import { anchorCheckpoint, rekorKeyOf } from '../../ledger/anchoring/checkpoint.ts';
import { type Cosigner, requestCosignature } from '../../ledger/anchoring/cosign.ts';
import { parseAddress, publicName } from '../../ledger/anchoring/post.ts';
import { type Gathered, gatherForRoot, type Witnesses } from '../../ledger/anchoring/witnesses.ts';
import { ownPublicKey } from '../../ledger/keys/files.ts';
import { readWitnessKeys } from '../../ledger/keys/trusted.ts';
import { findSession } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { sessionId } from '../record/sessions.ts';

const addresses = {
  /** An RFC 3161 timestamp authority. */
  tsa: z.optional(z.string()),
  rekor: z.optional(z.string()),
  timeoutMs: z.optional(z.int().check(z.minimum(1), z.maximum(3_600_000))),
};
type Addresses = z.output<z.ZodMiniObject<typeof addresses>>;

export interface Anchoring {
  /** Whether every witness answered. What the others gave is kept either way. */
  ok: boolean;
  /** `at` is the witness's claim, which each reader checks against roots of their own. */
  anchors: { kind: string; witness: string; at: string | null; logIndex: number | null }[];
  errors: Gathered['errors'];
}

export const anchor = operation(
  "Have outside witnesses vouch for the ledger's checkpoint, and so for every session in it.",
  z.strictObject({
    ...addresses,
    /** The submission prefix of a C2SP witness. */
    witness: z.optional(z.string()),
    /** Its verifier key, or the path of a file that holds it. */
    witnessKey: z.optional(z.string()),
    /** A session that must be there. */
    id: z.optional(sessionId),
  }),
  async ({ id, witness, witnessKey, ...named }, context) => {
    const cosigner = planCosigner(witness, witnessKey, named.timeoutMs);
    const witnessesWith = planWitnesses(named, cosigner);
    const ledger = await context.ledger(sessionsIndex);
    const session = id === undefined ? null : ledger.read(() => findSession(ledger, id)).id;
    if (ledger.read(() => ledger.tip()).checkpoint.size === 0) {
      throw new ShadowError(
        'NOT_FOUND',
        'the ledger is empty, so there is nothing to anchor',
        'record a session first',
      );
    }
    const { checkpoint, ...gathered } = await anchorCheckpoint(ledger, await witnessesWith(context));
    const { anchors, errors } = outcomeOf(gathered);
    if (cosigner) {
      const [kind, name] = ['cosignature', publicName(cosigner.url)];
      await requestCosignature(ledger, cosigner).then(
        (at) => anchors.push({ kind, witness: name, at, logIndex: null }),
        (error) => errors.push({ anchor: kind, reason: `${name}: ${messageOf(error)}` }),
      );
    }
    return { ok: errors.length === 0, anchors, errors, ...checkpoint, session };
  },
);

export const anchorFile = operation(
  'Have outside witnesses vouch for a bundle, and add their anchors to it.',
  z.strictObject({ ...addresses, path: z.string(), output: z.optional(z.string().check(z.minLength(1))) }),
  async ({ path, output = path, ...named }, context) => {
    const witnessesWith = planWitnesses(named);
    const { bundle, signer } = readIntact(path, context.home);
    const own = ownPublicKey(context.home);
    if (named.rekor !== undefined && signer !== (own && fingerprint(own))) {
      const cause = `only its signer can enter ${path} in Rekor, and this machine's key did not sign it`;
      throw new ShadowError('KEY_INVALID', cause, 'use --tsa, which anyone can');
    }
    const root = String(bundle.batch_root);
    const gathered = await gatherForRoot(await witnessesWith(context), root);
    const had = Array.isArray(bundle.external_anchors) ? bundle.external_anchors : [];
    const external_anchors = [...had, ...gathered.anchors.map((added) => added.anchor)];
    if (gathered.anchors.length > 0) replaceFile(output, spell({ ...bundle, external_anchors }));
    return { ...outcomeOf(gathered), root, path: resolve(output) };
  },
);

function planCosigner(address?: string, given?: string, timeoutMs?: number): Cosigner | undefined {
  if (address === undefined && given === undefined) return undefined;
  const [key, other] = given === undefined ? [] : readWitnessKeys(given);
  if (key && !other) return { url: parseAddress('--witness', address), key, timeoutMs };
  throw new ShadowError('USAGE', 'a witness needs exactly one key', 'give its own with --witness-key');
}

/** Checks the addresses at once, and leaves making a key until the rest is known to be right. */
function planWitnesses(
  { tsa, rekor, timeoutMs }: Addresses,
  cosigner?: Cosigner,
): (context: Context) => Promise<Witnesses> {
  if (tsa === undefined && rekor === undefined && !cosigner) {
    throw new ShadowError(
      'USAGE',
      'no witness was named, and there is no default',
      'add --tsa URL, --rekor URL or --witness URL',
    );
  }
  const authority = tsa === undefined ? undefined : { url: parseAddress('--tsa', tsa), timeoutMs };
  const log = rekor === undefined ? undefined : { url: parseAddress('--rekor', rekor), timeoutMs };
  return async (context) => ({
    tsa: authority,
    rekor: log && { ...log, key: rekorKeyOf(await context.open()) },
  });
}

/** A timestamp says nothing of who signed, so a whole chain under an unknown key will do. */
function readIntact(path: string, home: string): { bundle: JsonObject; signer: string | undefined } {
  const file = readInput(path);
  const { bundle, result } = verifyFile(file, { known: [ownPublicKey(home) ?? []].flat() });
  if (!result.ok && result.reason !== 'public_key_missing') {
    const code = result.reason === 'bundle_unreadable' ? 'INPUT_UNREADABLE' : 'INPUT_INVALID';
    throw new ShadowError(
      code,
      `${path} does not verify. ${result.error.impact}`,
      'export the session again',
    );
  }
  if (evidenceIn(file) !== file || isStore(file)) {
    const hint = 'anchor a JSON bundle, or run `shadow anchor` with no file and then export';
    throw new ShadowError(
      'INPUT_INVALID',
      `${path} is a report or a store, which cannot take an anchor`,
      hint,
    );
  }
  return { bundle: bundle as JsonObject, signer: (result.ok ? result : result.intact)?.signer };
}

/** One element to a line, as `export` writes it, and never the whole in one string. */
function* spell(bundle: JsonObject): Generator<string> {
  for (const [i, [name, value]] of Object.entries<unknown>(bundle).entries()) {
    yield `${i === 0 ? '{' : ',\n'}${JSON.stringify(name)}:`;
    if (!isSequence(value)) {
      yield JSON.stringify(value);
      continue;
    }
    let count = 0;
    yield '[';
    for (const item of value) yield `${count++ > 0 ? ',' : ''}\n${JSON.stringify(item)}`;
    yield '\n]';
  }
  yield '}\n';
}

function outcomeOf({ anchors, errors }: Gathered): Anchoring {
  const described = anchors.map(
    ({ witness, anchor: { kind, anchored_at_utc, integratedTime, logIndex } }) => ({
      kind: String(kind),
      witness,
      at:
        typeof integratedTime === 'number'
          ? new Date(integratedTime * 1000).toJSON()
          : (asString(anchored_at_utc) ?? null),
      logIndex: typeof logIndex === 'number' ? logIndex : null,
    }),
  );
  return { ok: errors.length === 0, anchors: described, errors };
}
