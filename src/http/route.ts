// What a route is. The router and the OpenAPI document are both made from a list of these.
import type { Scope } from '../ledger/tokens.ts';
import type { Context } from '../operations/context.ts';
import type { OperationName, Operations } from '../operations/index.ts';

export interface Route {
  method: 'GET' | 'POST';
  /** `{name}` is a member of the operation's input. */
  path: string;
  /** Who may call it: anyone, the holder of any token, or of one with this scope or, on a team server, this role. */
  access: 'anyone' | 'token' | 'admin' | Scope;
  /** Without `handle`, it is run with the parameters, and its result is the answer. A GET then holds up no other request. */
  operation?: OperationName;
  /** The members of the operation's input that a caller may give in the query. Never a file to send or write. */
  query?: string[];
  /** The members of the operation's input that make up the JSON body. */
  body?: string[];
  /** It refuses a body that repeats a member, or has one that is neither in `body` nor in `ignored`. */
  strict?: { ignored: string[] };
  /** By name, what each request header means. */
  headers?: Record<string, string>;
  /** It takes and answers OTLP's two encodings. */
  isOtlp?: boolean;
  /** Its body is `application/octet-stream`, which `handle` gets as it came. */
  takesBytes?: boolean;
  /** Its body is a short text, whatever its Content-Type, and `handle` gets its bytes. */
  takesText?: boolean;
  /** Its requests are limited in rate. */
  isRated?: boolean;
  /** The operation's, if there is none. */
  summary?: string;
  /** What a 200 holds. */
  gives: string;
  /** Returns a Response, or a value to send as JSON. It is run again if the ledger was busy. */
  handle?(call: Call): unknown;
}

export interface Call {
  /** The parameters of the path and the query, and the members of the body. */
  input: Record<string, unknown>;
  /** Parsed JSON, or the bytes of any other type. */
  body: unknown;
  header(name: string): string | undefined;
  shadow: Operations;
  /** Runs an operation that only reads, without holding up other requests. */
  apart(name: OperationName, input: object): Promise<unknown>;
  context: Context;
  routes: Described[];
}

export interface JsonSchema {
  type?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

/** A route with what its operation says of itself. */
export interface Described extends Route {
  summary: string;
  schema: JsonSchema;
}

export const RETRY = { 'Idempotency-Key': 'A retry with the same key and body gets the first answer.' };

/** The input of a route whose `headers` are `RETRY`. */
export function withKey({ input, header }: Call): Call['input'] {
  return { ...input, idempotencyKey: header('idempotency-key') || undefined };
}
