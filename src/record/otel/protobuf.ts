// OTLP's protobuf encoding: the fields of opentelemetry-proto that Shadow reads, by their numbers there.
import protobuf from 'protobufjs';
import { messageOf, ShadowError } from '../../error.ts';
import type { Signal } from './records.ts';

/** It is proto2 so that one string of bad UTF-8 is repaired, and does not cost the whole request. */
const SCHEMA = `
  syntax = "proto2";
  message AnyValue {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6; bytes bytesValue = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; optional string version = 2; repeated KeyValue attributes = 3; }

  message traces { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional bytes parentSpanId = 4;
    optional string name = 5; optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; repeated Link links = 13;
    optional Status status = 15;
  }
  message Event { optional fixed64 timeUnixNano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message Link { optional bytes traceId = 1; optional bytes spanId = 2; repeated KeyValue attributes = 4; }
  message Status { optional string message = 2; optional int32 code = 3; }

  message logs { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { optional Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { optional Scope scope = 1; repeated LogRecord logRecords = 2; }
  message LogRecord {
    optional fixed64 timeUnixNano = 1; optional int32 severityNumber = 2; optional string severityText = 3;
    optional AnyValue body = 5; repeated KeyValue attributes = 6; optional bytes traceId = 9;
    optional bytes spanId = 10; optional fixed64 observedTimeUnixNano = 11; optional string eventName = 12;
  }

  message metrics { repeated ResourceMetrics resourceMetrics = 1; }
  message ResourceMetrics { repeated ScopeMetrics scopeMetrics = 2; }
  message ScopeMetrics { repeated Metric metrics = 2; }
  message Metric {
    optional Points gauge = 5; optional Points sum = 7; optional Points histogram = 9;
    optional Points exponentialHistogram = 10; optional Points summary = 11;
  }
  message Points { repeated Unread dataPoints = 1; }
  message Unread {}

  // The three signals nest alike, and only a span begins with two ids.
  message Probe { repeated ProbedResource resources = 1; }
  message ProbedResource { repeated ProbedScope scopes = 2; }
  message ProbedScope { repeated ProbedRecord records = 2; }
  message ProbedRecord { optional bytes first = 1; optional bytes second = 2; }

  // Every signal's response has this shape, and a failure is a google.rpc.Status.
  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string errorMessage = 2; }
  message Failure { optional int32 code = 1; optional string message = 2; }
`;

const { root } = protobuf.parse(SCHEMA);

/** Two bytes can make an object, and a larger one if it has lists, so a limit on bytes does not bound memory. */
const LIMITS = { fields: 1_500_000, 'messages with lists': 250_000 };

type Counted = keyof typeof LIMITS;
type CountingReader = protobuf.Reader & { count?(what: Counted): void };

for (const type of root.nestedArray as protobuf.Type[]) {
  if (!type.fieldsArray.some(({ repeated }) => repeated)) continue;
  const { decode } = type.setup();
  type.decode = (reader, ...rest) => {
    (reader as CountingReader).count?.('messages with lists');
    return decode.call(type, reader, ...rest);
  };
}

/** For `decodeProtobuf`. The limits are for a request over the network, and a file's may be `times` as large. */
export function withinLimits(bytes: Uint8Array, times = 1): protobuf.Reader {
  const reader: CountingReader = protobuf.Reader.create(bytes);
  const seen = { fields: 0, 'messages with lists': 0 };
  reader.count = (what) => {
    if (++seen[what] <= times * LIMITS[what]) return;
    throw new ShadowError(
      'LIMIT_EXCEEDED',
      `the request has over ${times * LIMITS[what]} ${what}`,
      'send smaller batches',
    );
  };
  const readTag = reader.tag;
  reader.tag = () => {
    reader.count?.('fields');
    return readTag.call(reader);
  };
  return reader;
}

/** The result reads like the JSON encoding, but with bytes for ids and Longs for 64-bit numbers. */
export function decodeProtobuf(type: Signal | 'Probe', source: Uint8Array | protobuf.Reader): unknown {
  try {
    return root.lookupType(type).decode(source);
  } catch (cause) {
    if (cause instanceof ShadowError) throw cause;
    const hint = 'send a whole OTLP export request, as its Content-Type says';
    throw new ShadowError('INPUT_INVALID', `it is not OTLP protobuf: ${messageOf(cause)}`, hint, { cause });
  }
}

interface Probe {
  resources: { scopes: { records: { first: Uint8Array; second: Uint8Array }[] }[] }[];
}

/** For a file, which has no URL to say what it holds. A metric begins with its name, and a log with a number. */
export function signalOf(bytes: protobuf.Reader): Signal {
  const { resources } = decodeProtobuf('Probe', bytes) as Probe;
  const records = resources.flatMap(({ scopes }) => scopes.flatMap((scope) => scope.records));
  if (records.some(({ first, second }) => first.length === 16 && second.length === 8)) return 'traces';
  return records.some(({ first }) => first.length > 0) ? 'metrics' : 'logs';
}

export function encodeProtobuf(type: 'Response' | 'Failure', message: object): Uint8Array<ArrayBuffer> {
  return new Uint8Array(root.lookupType(type).encode(message).finish());
}
