// Gives each error its status.
import { DetailedError, type ErrorCode, ShadowError } from '../error.ts';

/** A fault in the request as HTTP, which no operation has seen. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly hint: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function overloaded(): Refused {
  return new Refused(503, 'OVERLOADED', 'too much is being received at once', 'try again shortly');
}

export interface Failure {
  status: number;
  headers: Record<string, string>;
  body: { error: string; code: string; remediation: string };
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  USAGE: 400,
  INPUT_INVALID: 400,
  REFUSED: 403,
  NOT_FOUND: 404,
  AMBIGUOUS: 409,
  CONFLICT: 409,
  PAUSED: 409,
  POLICY_VIOLATED: 409,
  SESSION_SEALED: 409,
  STORE_FORKED: 409,
  PLAN_MISSING: 404,
  PLAN_EXISTS: 409,
  PLAN_INVALID: 409,
  NOTHING_READY: 409,
  ROW_CLAIMED: 409,
  ROW_REFUSED: 409,
  PROOF_CHANGED: 409,
  PROOF_FAILED: 422,
  PROOF_TIMEOUT: 422,
  PROOF_DIRTY: 422,
  PROGRAM_MISSING: 422,
  SETUP_FAILED: 422,
  ORIGIN_UNREACHABLE: 502,
  LIMIT_EXCEEDED: 413,
  // Exporters retry a 503 and drop their data on a 500, so whatever can pass or be put right is a 503.
  LEDGER_BUSY: 503,
  DATABASE_UNAVAILABLE: 503,
  WRITE_FAILED: 503,
  CONFIG_INVALID: 503,
  LEDGER_TOO_NEW: 503,
};

export function failureOf(error: unknown): Failure {
  if (!(error instanceof Refused || error instanceof ShadowError)) {
    const body = { error: 'the server failed', code: 'UNEXPECTED', remediation: "see the server's stderr" };
    return { status: 500, headers: {}, body };
  }
  const status = error instanceof Refused ? error.status : (STATUSES[error.code] ?? 500);
  const details = error instanceof DetailedError ? error.details : {};
  return {
    status,
    headers: {
      ...(status === 503 && { 'Retry-After': String(details.retryAfter ?? 1) }),
      ...(error instanceof Refused && error.headers),
    },
    body: { error: error.message, code: error.code, remediation: error.hint, ...details },
  };
}
