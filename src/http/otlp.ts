// OTLP/HTTP answers in the encoding that it was asked in.
import { encodeProtobuf } from '../record/otel/protobuf.ts';
import type { Signal } from '../record/otel/records.ts';
import type { Call } from './route.ts';

export const PROTOBUF = 'application/x-protobuf';

const REJECTED = { traces: 'rejectedSpans', logs: 'rejectedLogRecords', metrics: 'rejectedDataPoints' };

/** The google.rpc.Code for a status. */
const RPC_CODES: Record<number, number> = {
  400: 3,
  401: 16,
  403: 7,
  405: 12,
  413: 8,
  415: 3,
  429: 8,
  503: 14,
};
const INTERNAL = 13;

export async function exportTelemetry(signal: Signal, { body, shadow }: Call): Promise<unknown> {
  const { rejected, reason: errorMessage } = await shadow.recordTelemetry({ signal, body });
  if (body instanceof Uint8Array) {
    const answer = encodeProtobuf(
      'Response',
      errorMessage ? { partialSuccess: { rejected, errorMessage } } : {},
    );
    return new Response(answer, { headers: { 'Content-Type': PROTOBUF } });
  }
  return errorMessage ? { partialSuccess: { [REJECTED[signal]]: String(rejected), errorMessage } } : {};
}

export function otlpFailure(
  type: string,
  message: string,
  status: number,
  headers: Record<string, string>,
): Response {
  const failure = { code: RPC_CODES[status] ?? INTERNAL, message };
  if (type !== PROTOBUF) return Response.json(failure, { status, headers });
  return new Response(encodeProtobuf('Failure', failure), {
    status,
    headers: { ...headers, 'Content-Type': PROTOBUF },
  });
}
