// The shapes of `shadow-evidence/v1`. docs/bundle-format.md is the definition.
import type { JsonObject } from '../json.ts';
import type { KeyLink } from './key-chain.ts';

export const SPEC_VERSION = 'shadow-evidence/v1';

/** Ends `schema_versions.attest_core` in the signed header, so the profile cannot be stripped. */
export const HARDENED = '+hardened.1';

export const EVENT_TYPES = Object.freeze([
  'session_start',
  'user_message',
  'model_call',
  'model_output',
  'tool_call',
  'tool_result',
  'file_read',
  'file_write',
  'shell_exec',
  'network_request',
  'human_approval',
  'error',
  'session_end',
  'prompt',
  'tool_error',
  'subagent_stop',
  'turn_end',
  'pre_compact',
] as const);
export type EventType = (typeof EVENT_TYPES)[number];

/** After one of these, a session that had ended is open again. Results and model text may trail its end. */
export const REOPENING_TYPES: readonly string[] = ['session_start', 'prompt', 'tool_call'];

export const ACTORS = Object.freeze(['agent', 'user', 'model', 'tool', 'system'] as const);
export type Actor = (typeof ACTORS)[number];

/** Weakest first. */
export const TRUST_LEVELS = Object.freeze({
  SELF_SIGNED: 'SELF_SIGNED',
  TIME_ANCHORED_STRUCTURAL: 'TIME_ANCHORED_STRUCTURAL',
  LOG_ANCHORED_STRUCTURAL: 'LOG_ANCHORED_STRUCTURAL',
  TIME_ANCHORED: 'TIME_ANCHORED',
  LOG_ANCHORED: 'LOG_ANCHORED',
} as const);
export type TrustLevel = keyof typeof TRUST_LEVELS;

/** 0 to 4. An unknown name ranks lowest. */
export function trustLevelRank(level: string): number {
  return Math.max(0, Object.keys(TRUST_LEVELS).indexOf(level));
}

export type Header = {
  session_id: string;
  session_started_at_utc: string;
  session_ended_at_utc: string | null;
  agent: { name: string; version: string; identity_ref: string | null };
  models: { model_id: string; provider: string | null; sampling_params_hash: string | null }[];
  environment_fingerprint: { os: string; node_version: string; hostname_hash: string | null };
  schema_versions: { bundle: number; attest_core: string };
};

export type EvidenceEvent = {
  seq: number;
  ts_utc: string;
  event_type: string;
  actor: string;
  payload_hash: string;
  payload_ref: string | null;
  prev_hash: string;
  extensions: JsonObject;
};

export type Signature = { algorithm: string; key_id: string; signature: string; signed_at_utc: string };

export type Bundle = {
  bundle_version: 1;
  spec_version: typeof SPEC_VERSION;
  header: Header;
  events: EvidenceEvent[];
  /** For each event, the exact text that was hashed, or null where it was erased or withheld. */
  payloads?: (string | null)[];
  batch_root: string;
  signatures: Signature[];
  external_anchors?: JsonObject[];
  anchor_errors?: { anchor: string; reason: string }[];
};

/** What the last event of a hardened bundle binds, under `extensions.seal`: all that v1 leaves unsigned. */
export type SealTerms = {
  ended_at_utc: string | null;
  signed_at_utc: string;
  key_id: string;
  public_key: string;
  /** Events whose payloads were left out, as inclusive ranges in rising order. */
  omitted: [number, number][];
  /** By `seq`, each `payload_ref` that is neither the default nor null. */
  payload_refs: Record<string, string>;
  /** The rotations and the delegation that lead to `public_key`, oldest first. */
  key_chain?: KeyLink[];
  disclosure?: DisclosureTerms;
  /** Where a team server seals another machine's events: that machine's keys, the latest last. */
  recorded_by?: string[];
};

/** Where the bundle's one event stands in its session, and the proof that it is in the signer's log. */
export type DisclosureTerms = {
  session_id: string;
  seq: number;
  prev_hash: string;
  leaf_index: number;
  proof: string[];
  checkpoint: string;
};

export function defaultPayloadRef(payloadHash: string): string {
  return `sha256:${payloadHash}`;
}
