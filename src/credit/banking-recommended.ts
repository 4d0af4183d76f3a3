// The fields of `banking-v1` that count towards coverage, and never fail a bundle.
import { sha256 } from '#crypto';
import { canonicalizeV1 } from '../evidence/canonical.ts';
import { asObject, asString, type Json, type JsonObject } from '../json.ts';

/** An id, what it asks for, and whether that holds: undefined if the payload that would tell is absent. */
export type Finding = [id: string, detail: string, holds: boolean | undefined];

export interface Provenance {
  /** The first value under each of BINDING_NAMES. */
  bindings: Map<string, Json>;
  /** The payload of each `human_approval`. */
  reviews: (JsonObject | undefined)[];
  sourceMaps: JsonObject[];
}

const CITATIONS = ['citation_registry_sha256', 'citations'];
const RETENTION = ['retention_status', 'retention_until', 'redaction'];
export const BINDING_NAMES = [...CITATIONS, ...RETENTION, 'source_map_hash'];

export const digitsOf = (hash: Json | undefined): string | undefined =>
  asString(hash)?.toLowerCase().replace('sha256:', '');

export function recommendedFields({ bindings, reviews, sourceMaps }: Provenance): Finding[] {
  const anyBound = (id: string, names: string[]): Finding => [
    id,
    names.join(' or '),
    names.some((name) => bindings.has(name)),
  ];
  const mapHash = digitsOf(bindings.get('source_map_hash'));
  return [
    anyBound('source_citations', CITATIONS),
    anyBound('retention_status', RETENTION),
    [
      'reviewer_interaction',
      "the reviewer's decision in a human_approval, with a rationale for an override",
      reviews.some(isReasoned) || (reviews.includes(undefined) ? undefined : false),
    ],
    [
      'document_source_traceability',
      'a source_map_hash, and that source map as a payload',
      mapHash !== undefined &&
        (sourceMaps.length > 0 ? sourceMaps.some((map) => isSourceMap(map, mapHash)) : undefined),
    ],
  ];
}

function isReasoned(review: JsonObject | undefined): boolean {
  const { decision, override_rationale } = asObject(review?.reviewer_interaction);
  const isOverride = decision === 'modified' || decision === 'rejected';
  return decision === 'approved' || (isOverride && Boolean(asString(override_rationale)?.trim()));
}

/** A map may carry its own hash, which is then not hashed. */
function isSourceMap({ source_map_hash, ...map }: JsonObject, hash: string): boolean {
  const namesDocument = /^[0-9a-f]{64}$/.test(digitsOf(map.document_hash) ?? '');
  return namesDocument && Array.isArray(map.entries) && sha256(canonicalizeV1(map)) === hash;
}
