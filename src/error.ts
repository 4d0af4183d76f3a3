/** Codes are public API: programs match on them, so a released one never changes its meaning. */
export type ErrorCode =
  | 'USAGE'
  | 'INPUT_INVALID'
  | 'INPUT_UNREADABLE'
  | 'LIMIT_EXCEEDED'
  | 'NOT_FOUND'
  | 'AMBIGUOUS'
  | 'CONFLICT'
  | 'REFUSED'
  | 'PAUSED'
  | 'POLICY_VIOLATED'
  | 'LISTEN_FAILED'
  | 'CONFIG_INVALID'
  | 'SETTINGS_INVALID'
  | 'WRITE_FAILED'
  | 'PLAN_MISSING'
  | 'PLAN_EXISTS'
  | 'PLAN_INVALID'
  | 'NOTHING_READY'
  | 'ROW_CLAIMED'
  | 'ROW_REFUSED'
  | 'PROOF_CHANGED'
  | 'PROOF_FAILED'
  | 'PROOF_TIMEOUT'
  | 'PROOF_DIRTY'
  | 'PROGRAM_MISSING'
  | 'SETUP_FAILED'
  | 'PERSON_ONLY'
  | 'GIT_FAILED'
  | 'ORIGIN_UNREACHABLE'
  | 'KEY_INVALID'
  | 'KEY_MISSING'
  | 'ANCHOR_FAILED'
  | 'NOT_ENROLLED'
  | 'TEAM_UNREACHABLE'
  | 'TEAM_REFUSED'
  | 'SESSION_SEALED'
  | 'NONCE_REPLAYED'
  | 'STORE_INVALID'
  | 'STORE_FORKED'
  | 'DATABASE_UNAVAILABLE'
  | 'LEDGER_BUSY'
  | 'LEDGER_DAMAGED'
  | 'LEDGER_TAMPERED'
  | 'LEDGER_TOO_NEW';

/** The one error type: a stable code, the cause as the message, and the next step as the hint. */
export class ShadowError extends Error {
  override readonly name = 'ShadowError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An error with facts that a program can act on, such as which event of a list is at fault. */
export class DetailedError extends ShadowError {
  constructor(
    code: ErrorCode,
    message: string,
    hint: string,
    readonly details: Record<string, unknown>,
  ) {
    super(code, message, hint);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
