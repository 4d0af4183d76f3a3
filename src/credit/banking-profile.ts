// The `banking-v1` profile: whether the bundle of a session that made one credit decision holds what an examiner needs.
import type { Bundle } from '../evidence/format.ts';
import type { Warning } from '../evidence/verification.ts';
import { asObject, asString, type Json, type JsonObject } from '../json.ts';
import {
  BINDING_NAMES,
  digitsOf,
  type Finding,
  type Provenance,
  recommendedFields,
} from './banking-recommended.ts';
import { eventsIn } from './bundles.ts';
import { MAX_REASONS } from './notice/reasons.ts';

export interface ProfileField {
  id: string;
  level: 'required' | 'required_on_adverse' | 'recommended';
  status: 'present' | 'missing' | 'unknown';
  /** What the field asks for. */
  detail: string;
}

export interface Conformance {
  profile: 'banking-v1';
  pass: boolean;
  /** Null where no payload says what was decided. */
  adverse: boolean | null;
  coverage_pct: number;
  fields: ProfileField[];
  missing_required: string[];
}

/** Version 1.0.0 of the dictionary that was published with the profile. */
const PUBLISHED_DICTIONARY = '6eb106db289769932d133aa668349183c159afa772afc3546557d15e0d9d5355';

const DICTIONARY_NAMES = ['dictionary_hash', 'reason_code_dictionary_sha256', 'dictionary_sha256'];

const ADVERSE =
  /den(y|ie|ial)|declin|reject|block|refus|counteroffer|adverse|incomplete|(not|dis|un)[ _-]?approv/i;

interface Contents extends Provenance {
  types: Set<string>;
  adverse: boolean | null;
  /** Undefined if no payload that could hold them is there. */
  reasonLists: Json[] | undefined;
  dictionaries: string[];
}

/** Without `bundle`, it did not verify, and nothing in it counts. `isKnown` is asked about dictionary hashes. */
export function checkBankingProfile(
  bundle: Bundle | undefined,
  isKnown: (hash: string) => boolean,
  warnings: readonly Warning[],
): Conformance {
  const header: JsonObject = bundle?.header ?? {};
  const contents = contentsOf(bundle, warnings);
  const { types, adverse, reasonLists, dictionaries } = contents;
  const fits = (codes: Json): boolean =>
    Array.isArray(codes) && codes.length > 0 && codes.length <= MAX_REASONS;
  const required: Finding[] = [
    ['integrity', 'an intact chain, signed with a trusted key', bundle !== undefined],
    ['decision_outcome', 'a model_output event', types.has('model_output')],
    [
      'model_tool_manifest',
      'a model in the header',
      Array.isArray(header.models) && header.models.length > 0,
    ],
    ['policy_config_version', 'schema_versions in the header', Boolean(header.schema_versions)],
    ['timestamps', 'a start time in the header', Boolean(header.session_started_at_utc)],
    [
      'input_data_as_of',
      'a tool_call or tool_result event',
      types.has('tool_call') || types.has('tool_result'),
    ],
    ['human_review', 'a human_approval event', types.has('human_approval')],
  ];
  const onAdverse: Finding[] = [
    [
      'principal_reason_codes',
      `1 to ${MAX_REASONS} reason_codes in a payload`,
      reasonLists && reasonLists.length > 0 && reasonLists.every(fits),
    ],
    [
      'reason_code_dictionary_version',
      "a known dictionary_hash in an event's extensions or payload",
      dictionaries.length > 0 && dictionaries.every((hash) => hash === PUBLISHED_DICTIONARY || isKnown(hash)),
    ],
  ];
  const at =
    (level: ProfileField['level']) =>
    ([id, detail, holds]: Finding): ProfileField => ({
      id,
      level,
      status: holds === undefined ? 'unknown' : holds ? 'present' : 'missing',
      detail,
    });
  const fields = [
    ...required.map(at('required')),
    ...onAdverse.map(at('required_on_adverse')),
    ...recommendedFields(contents).map(at('recommended')),
  ];
  const missing = fields.filter(
    ({ level, status }) =>
      status === 'missing' && (level === 'required' || (level === 'required_on_adverse' && adverse)),
  );
  return {
    profile: 'banking-v1',
    pass: missing.length === 0,
    adverse,
    coverage_pct: Math.round(
      (100 * fields.filter(({ status }) => status === 'present').length) / fields.length,
    ),
    fields,
    missing_required: missing.map(({ id }) => id),
  };
}

function contentsOf(bundle: Bundle | undefined, warnings: readonly Warning[]): Contents {
  const unprovenSeal = warnings.find(({ code }) => code === 'seal_unproven')?.seq;
  const found: Contents = {
    types: new Set(),
    adverse: null,
    reasonLists: undefined,
    dictionaries: [],
    bindings: new Map(),
    reviews: [],
    sourceMaps: [],
  };
  const noteDictionary = (holder: unknown): void => {
    for (const name of DICTIONARY_NAMES) {
      const hash = digitsOf(asObject(holder)[name]);
      if (hash && !found.dictionaries.includes(hash)) found.dictionaries.push(hash);
    }
  };
  const noteBindings = (holder: unknown): void => {
    noteDictionary(holder);
    for (const name of BINDING_NAMES) {
      const value = asObject(holder)[name] ?? null;
      if (value !== null && !found.bindings.has(name)) found.bindings.set(name, value);
    }
  };
  for (const holder of [bundle?.header, asObject(bundle?.header).extensions]) noteBindings(holder);
  for (const { event, data } of bundle ? eventsIn(bundle) : []) {
    // Whoever holds the revoked key could have written anything there.
    if (event.seq === unprovenSeal) continue;
    found.types.add(event.event_type);
    noteBindings(event.extensions);
    if (event.event_type === 'human_approval') found.reviews.push(data);
    if (data?.source_map_version) found.sourceMaps.push(data);
    if (!data || (event.event_type !== 'model_output' && event.event_type !== 'tool_result')) continue;
    noteBindings(data);
    found.reasonLists ??= [];
    if (data.reason_codes) found.reasonLists.push(data.reason_codes);
    const outcome = asString(data.decision ?? data.final_verdict ?? data.verdict ?? data.outcome);
    if (outcome) found.adverse ||= ADVERSE.test(outcome);
  }
  return found;
}
