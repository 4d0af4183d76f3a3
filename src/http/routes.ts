// Every route but the dashboard's. None offers an act that is kept for a person, or sends or writes a file that its caller names.
import { manifest } from '../mcp/manifest.ts';
import { postSessionAsBytes } from '../operations/record/posted.ts';
import { SIGNALS } from '../record/otel/records.ts';
import { VERSION } from '../version.ts';
import { BOARD_ROUTES } from './board.ts';
import { CREDIT_ROUTES, creditHealth } from './credit.ts';
import { MEMORY_ROUTES } from './memory.ts';
import { openApiOf } from './openapi.ts';
import { exportTelemetry } from './otlp.ts';
import { type Call, RETRY, type Route, withKey } from './route.ts';
import { TEACH_ROUTES } from './teach.ts';

const SERVICE = 'shadow';

export const ROUTES: Route[] = [
  {
    method: 'GET',
    path: '/api/health',
    access: 'anyone',
    summary: 'Say that the server is alive, without touching the ledger.',
    gives: '`{status, service, version, providers_wired, timestamp}`',
    handle: () => ({
      status: 'ok',
      service: SERVICE,
      version: VERSION,
      ...creditHealth(),
      timestamp: new Date().toISOString(),
    }),
  },
  {
    method: 'GET',
    path: '/api/attestation-info',
    access: 'anyone',
    operation: 'showKey',
    gives: 'The key as `public_key_pem`, with its `key_id` and `public_key_fingerprint_sha256`',
    handle: attestationInfo,
  },
  {
    method: 'GET',
    path: '/api/openapi.json',
    access: 'token',
    summary: 'Describe this API.',
    gives: 'An OpenAPI 3.1 document',
    handle: ({ routes }) => openApiOf(routes),
  },
  {
    method: 'GET',
    path: '/api/mcp-manifest',
    access: 'token',
    summary: "List the MCP server's tools, with their hashes.",
    gives: '`{tools, manifest_hash_sha256, …}`',
    handle: manifest,
  },
  {
    method: 'POST',
    path: '/api/evidence/events',
    access: 'write',
    operation: 'postSession',
    body: ['session', 'events'],
    headers: RETRY,
    gives: '`{bundle, session_id, verify_hint}`',
    handle: postSession,
  },
  {
    method: 'POST',
    path: '/api/sessions/{id}/events',
    access: 'write',
    operation: 'appendEvents',
    body: ['session', 'events'],
    gives: '`{session_id, added, repeated}`',
  },
  ...SIGNALS.map(
    (signal): Route => ({
      method: 'POST',
      path: `/v1/${signal}`,
      access: 'write',
      isOtlp: true,
      summary:
        signal === 'metrics' ? 'Accept OTLP metrics, and drop them.' : `Record OTLP ${signal} as sessions.`,
      gives: 'An OTLP export response, with `partialSuccess` if anything was left out',
      handle: (call) => exportTelemetry(signal, call),
    }),
  ),
  {
    method: 'GET',
    path: '/api/sessions',
    access: 'read',
    operation: 'sessions',
    query: ['host', 'projectId', 'limit'],
    gives: 'What `shadow sessions --json` prints',
  },
  {
    method: 'GET',
    path: '/api/sessions/{id}',
    access: 'read',
    operation: 'show',
    gives: 'What `shadow show --json` prints',
  },
  {
    method: 'GET',
    path: '/api/sessions/{id}/bundle',
    access: 'read',
    operation: 'bundle',
    query: ['payloads'],
    gives: 'The bundle that `shadow export` writes',
  },
  {
    method: 'GET',
    path: '/api/sessions/{id}/verify',
    access: 'read',
    operation: 'verifySession',
    gives: 'The verdict on this session, as `ok`',
  },
  {
    method: 'GET',
    path: '/api/sessions/{id}/proof',
    access: 'read',
    operation: 'proveEvent',
    query: ['seq'],
    gives: "The event's `hash` and `leaf_index`, a `checkpoint`, and the RFC 6962 `proof` between them",
  },
  {
    method: 'GET',
    path: '/api/search',
    access: 'read',
    operation: 'search',
    query: ['query', 'host', 'projectId', 'session', 'limit'],
    gives: 'What `shadow search --json` prints',
  },
  {
    method: 'GET',
    path: '/api/cost',
    access: 'read',
    operation: 'cost',
    query: ['by', 'since', 'until', 'host', 'projectId'],
    gives: 'What `shadow cost --json` prints',
  },
  {
    method: 'GET',
    path: '/api/verify',
    access: 'read',
    operation: 'verify',
    gives: 'What `shadow verify --json` prints. The verdict is `ok`, not the status',
  },
  ...BOARD_ROUTES,
  ...MEMORY_ROUTES,
  ...CREDIT_ROUTES,
  ...TEACH_ROUTES,
];

async function attestationInfo({ shadow }: Call): Promise<object> {
  const { algorithm, fingerprint, pem } = await shadow.showKey();
  return {
    service: SERVICE,
    attestation_version: 'aex-attestation/v2',
    mode: algorithm,
    key_id: fingerprint,
    public_key_pem: pem,
    public_key_fingerprint_sha256: fingerprint.replace('sha256:', ''),
    rotation_note: 'The key id is the fingerprint of the key, so another key has another id.',
    docs: '/api/openapi.json',
    completeness_check: 'Keep the output of `shadow checkpoint` elsewhere, then run `shadow verify --since`.',
    timestamp: new Date().toISOString(),
  };
}

async function postSession(call: Call): Promise<Response> {
  const { id, bytes } = await postSessionAsBytes(withKey(call), call.context);
  const headers = {
    'Content-Type': 'application/json',
    'X-Shadow-Bundle-Version': '1',
    'X-Shadow-Session-Id': id,
  };
  return new Response(bytes, { headers });
}
