// Credit's routes. A caller chooses neither the policy nor the model.
import { chosenModel } from '../model.ts';
import { type Call, RETRY, type Route, withKey } from './route.ts';

const KEYS = ['public_key', 'hmac_key'];

export const CREDIT_ROUTES: Route[] = [
  {
    method: 'POST',
    path: '/api/loan-council',
    access: 'write',
    operation: 'creditDecide',
    body: ['loan'],
    strict: { ignored: [] },
    gives: 'The decision, with an `attestation` over `{loan}` and all the rest',
    headers: RETRY,
    handle: async (call) => answer(await call.shadow.creditDecide(withKey(call))),
  },
  {
    method: 'POST',
    path: '/api/deliberate',
    access: 'write',
    operation: 'creditDeliberate',
    body: ['loan'],
    strict: { ignored: ['persona', 'scenario', 'question', 'context', 'provider'] },
    gives: '`{verdict, loan_council, advisory, model, provider, rationales, attestation}`',
    headers: RETRY,
    handle: async (call) => answer(await call.shadow.creditDeliberate(withKey(call))),
  },
  {
    method: 'POST',
    path: '/api/verify-attestation',
    access: 'token',
    operation: 'verifyAttestation',
    body: ['attestation', 'original_request', 'original_response', ...KEYS],
    strict: { ignored: [] },
    gives: '`{ok, reason, checks, …}`. The verdict is `ok`, not the status',
    handle: ({ input, shadow }: Call) => timed(() => shadow.verifyAttestation(input as never)),
  },
  {
    method: 'POST',
    path: '/api/verify-chain',
    access: 'token',
    operation: 'verifyChain',
    body: ['attestations', 'head', ...KEYS],
    strict: { ignored: [] },
    gives: '`{ok, length, broken_at_index, reason, links_verified, head}`',
    handle: ({ input, shadow }: Call) => timed(() => shadow.verifyChain(input as never)),
  },
  {
    method: 'GET',
    path: '/api/decisions',
    access: 'read',
    operation: 'creditDecisions',
    query: ['verdict', 'loanId', 'before', 'limit'],
    gives: 'What `shadow credit decisions --json` prints',
  },
  {
    method: 'GET',
    path: '/api/decisions/{id}',
    access: 'read',
    operation: 'creditDecision',
    gives: 'What `shadow credit show --json` prints',
  },
];

/** The id follows from the attestation, so it cannot be in the body that the attestation covers. */
function answer({ id, body }: { id: string; body: object }): Response {
  return new Response(JSON.stringify(body), {
    headers: { 'Content-Type': 'application/json', 'X-Shadow-Decision-Id': id },
  });
}

async function timed(check: () => Promise<object>): Promise<object> {
  const start = Date.now();
  return { ...(await check()), latency_ms: Date.now() - start, timestamp: new Date().toISOString() };
}

/** Which kind of model `/api/deliberate` would ask. The null members are shadow-mentor's benchmark, which Shadow lacks. */
export function creditHealth(): object {
  const { id, provider } = chosenModel();
  const isWired = (name: string): boolean => Boolean(id) && provider === name;
  return {
    providers_wired: {
      anthropic: isWired('anthropic'),
      glm: false,
      openai_compatible: isWired('openai-compatible'),
    },
    shadow_agentic_score: null,
    rubric_version: null,
  };
}
