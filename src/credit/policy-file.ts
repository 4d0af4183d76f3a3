// Reads the policy file that a lender writes.
import * as z from 'zod/mini';
import { sha256 } from '#crypto';
import { ShadowError } from '../error.ts';
import { readText } from '../files.ts';
import type { Redactor } from '../redact/index.ts';
import { parseTypedJson } from '../typed-json.ts';
import { nameOf, SECTORS } from './engine/loan.ts';
import { CODES, type Code, DEFAULT_POLICY, LANGUAGES, type Policy, type Rules } from './engine/policy.ts';

const MAX_LENGTH = 1_000_000;

const words = z.string().check(z.trim(), z.minLength(1), z.maxLength(1000));
const name = words.check(z.overwrite(nameOf));
const between = (least: number, most: number): z.ZodMiniNumber => z.number().check(z.gte(least), z.lte(most));

const RULES = z.strictObject({
  name: words,
  thresholds: z.strictObject({
    fico_floor: between(300, 850),
    dti_ceiling: between(0, 2),
    ltv_ceiling: between(0, 2),
    var_ceiling: between(0, 1),
    var_block_ceiling: between(0, 1),
    concentration_ceiling: between(0, 1),
  }),
  escalated_sectors: z.array(z.pipe(name, z.enum(SECTORS))),
  refusal_flags: z.strictObject({ ofac_sdn_match: z.array(name), bsa_tipping_off: z.array(name) }),
  reason_codes: z.partialRecord(
    z.enum(CODES),
    z.strictObject({
      feature: name,
      label: words,
      source: words,
      notice: z.optional(z.partialRecord(z.enum(LANGUAGES), words)),
    }),
  ),
  prohibited_features: z.array(name),
});

export function readPolicy(path: string, redact: Redactor): Policy {
  return admitPolicy(readText(path), redact, path);
}

/** Its text will be kept in the ledger as it is, so a secret in it is refused. */
export function admitPolicy(given: string, redact: Redactor, path = 'the policy'): Policy {
  const text = given
    .toWellFormed()
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n');
  if (text.length > MAX_LENGTH) throw invalid(path, `is longer than ${MAX_LENGTH} characters`);
  if (text.includes('\ufffd')) throw invalid(path, 'is not saved as UTF-8');
  if (redact(text) !== text) throw invalid(path, 'holds what looks like a secret');
  return parsePolicy(text, path);
}

export function parsePolicy(text: string, path = 'the policy'): Policy {
  const parsed = z.safeParse(RULES, parseTypedJson(text, path));
  if (!parsed.success) {
    const causes = parsed.error.issues.map(
      (issue) => `${issue.path.join('.') || 'top level'}: ${issue.message}`,
    );
    throw invalid(path, `is not a policy: ${causes.slice(0, 10).join('; ')}`);
  }
  const rules: Rules = parsed.data;
  if (rules.thresholds.var_block_ceiling < rules.thresholds.var_ceiling) {
    throw invalid(path, 'has a var_block_ceiling below its var_ceiling');
  }
  // Taking a name off the list does not make it lawful.
  const prohibited = [...rules.prohibited_features, ...DEFAULT_POLICY.rules.prohibited_features];
  for (const [code, { feature }] of Object.entries(rules.reason_codes)) {
    if (prohibited.includes(feature))
      throw invalid(path, `bases ${code} on the prohibited feature ${feature}`);
  }
  return { hash: sha256(text), text, rules };
}

/** A loan that needs one of these gets no decision. */
export function missingCodes({ rules }: Policy): Code[] {
  return CODES.filter((code) => !rules.reason_codes[code]);
}

function invalid(path: string, fault: string): ShadowError {
  const hint = 'correct it, or start again from `shadow credit policy -o policy.json`';
  return new ShadowError('INPUT_INVALID', `${path} ${fault}`, hint);
}
