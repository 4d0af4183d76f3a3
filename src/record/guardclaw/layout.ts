// Which files make a GuardClaw ledger, and the unsigned files that lie beside it.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ShadowError } from '../../error.ts';
import type { GuardClawFormat } from '../../evidence/guardclaw/entry.ts';
import { isPublicKey, type PublicKey, parsePublicKey } from '../../evidence/public-key.ts';
import { readHead, readText } from '../../files.ts';
import { asObjects, type JsonObject, parseObject } from '../../json.ts';
import { guardClawFormatOf, isInBuffer } from './recognise.ts';

export interface GuardClawLedger {
  format: GuardClawFormat;
  /** The file, or the folder that holds the files. */
  path: string;
  files: string[];
}

/** A 0.1 ledger is every `.jsonl` of its folder, readable or not, unless the user `named` one file. */
export function ledgersAmong(files: string[], named: string[]): GuardClawLedger[] {
  const ledgers = new Map<string, GuardClawLedger>();
  for (const file of files) {
    const format = guardClawFormatOf(file, readHead(file));
    if (!format || (isInBuffer(file) && !named.includes(file))) continue;
    const isAlone = format === 'gef-1.0' || named.includes(file);
    const path = isAlone ? file : dirname(file);
    const ledger = ledgers.get(path) ?? { format, path, files: isAlone ? [] : filesEnding(path, '.jsonl') };
    if (!ledger.files.includes(file)) ledger.files.push(file);
    ledgers.set(path, ledger);
  }
  return [...ledgers.values()];
}

function filesEnding(folder: string, ending: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

/** The keys that a 0.1 ledger's own folder gives for a subject. They prove nothing about who signed. */
export function keysBeside({ files: [file = ''] }: GuardClawLedger): (subject: string) => PublicKey[] {
  const root = join(file, '../../..');
  const agents = filesEnding(join(root, 'agents'), '.json').map((path) => parseObject(readText(path)));
  const bySubject = new Map<unknown, PublicKey[]>();
  for (const { agent_id: id, agent_public_key: key } of asObjects(agents)) {
    if (isPublicKey(key)) bySubject.set(id, [...(bySubject.get(id) ?? []), key]);
  }
  const ephemeral = join(root, 'keys', 'ephemeral_agent.pub');
  const shared = existsSync(ephemeral) ? readKeys(ephemeral) : [];
  return (subject) => [...(bySubject.get(subject) ?? []), ...shared];
}

/** Of an exported `.gcbundle`. */
export function manifestBeside({ format, path }: GuardClawLedger): JsonObject | undefined {
  const file = join(dirname(path), 'manifest.json');
  const manifest = format === 'gef-1.0' && existsSync(file) ? parseObject(readText(file)) : undefined;
  return (manifest?.ledger_file ?? 'ledger.gef') === basename(path) ? manifest : undefined;
}

/** One PEM key or several, or one key as GuardClaw gives it: 64 hex digits, alone or in `public_key.json`. */
export function readKeys(path: string): PublicKey[] {
  const text = readText(path);
  const raw = String(parseObject(text)?.public_key ?? text)
    .trim()
    .toLowerCase();
  if (isPublicKey(raw)) return [raw];
  try {
    return (text.match(/-----BEGIN [^-]*-----[^-]*/g) ?? ['']).map((block) =>
      parsePublicKey(`${block}-----END PUBLIC KEY-----`),
    );
  } catch (cause) {
    if (!(cause instanceof ShadowError)) throw cause;
    throw new ShadowError(
      'KEY_INVALID',
      `${path} cannot be used: ${cause.message}`,
      "give the agent's public key, as PEM or 64 hex digits",
      { cause },
    );
  }
}
