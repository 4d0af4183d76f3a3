// The OpenAPI 3.1 document, made from the routes and their operations' schemas.
import * as z from 'zod/mini';
import { OPERATIONS } from '../operations/index.ts';
import { VERSION } from '../version.ts';
import { PROTOBUF } from './otlp.ts';
import type { Described, Route } from './route.ts';

const FAILURES = {
  400: 'The request is malformed',
  401: 'The token is missing, unknown, expired or revoked',
  403: 'The token lacks the scope, role or project, or the Host or Origin is refused',
  404: 'There is no such session, plan or row',
  409: 'It conflicts with what is recorded, names several things, or recording is paused',
  413: 'The request is over a limit',
  415: 'The Content-Type or Content-Encoding is not supported',
  429: 'The token is over its rate: try again after `Retry-After`',
  503: 'The store is busy, away or cannot be written: try again after `Retry-After`',
};

const text = { type: 'string' };
const SCHEMAS = {
  Error: {
    type: 'object',
    properties: { error: text, code: text, remediation: text, index: { type: 'integer' } },
    required: ['error', 'code', 'remediation'],
  },
  Status: { type: 'object', properties: { code: { type: 'integer' }, message: text } },
};

export async function describe(route: Route): Promise<Described> {
  const operation = route.operation && (await OPERATIONS[route.operation]());
  const schema = operation && z.toJSONSchema(operation.input, { io: 'input', unrepresentable: 'any' });
  return { summary: operation?.summary ?? '', ...route, schema: (schema ?? {}) as Described['schema'] };
}

/** The media types of the bodies that it takes. */
export function typesOf({ isOtlp, takesBytes, takesText }: Route): string[] {
  if (takesText) return ['text/plain'];
  return takesBytes ? ['application/octet-stream'] : ['application/json', ...(isOtlp ? [PROTOBUF] : [])];
}

export function openApiOf(routes: Described[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route) };
  return {
    openapi: '3.1.0',
    info: { title: 'Shadow', version: VERSION },
    paths,
    components: { schemas: SCHEMAS, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}

function operationOf(route: Described): object {
  const { method, path, access, summary, gives, isOtlp } = route;
  const content = (schema: object): object => ({
    'application/json': { schema },
    ...(isOtlp && { [PROTOBUF]: {} }),
  });
  const taken =
    route.takesBytes || route.takesText ? { [String(typesOf(route))]: {} } : content(bodyOf(route));
  const failure = content({ $ref: `#/components/schemas/${isOtlp ? 'Status' : 'Error'}` });
  const failures = statusesOf(route).map((status) => [
    status,
    { description: FAILURES[status], content: failure },
  ]);
  return {
    operationId: route.operation ?? path.split('/').at(-1)?.replace('.json', ''),
    summary,
    security: access === 'anyone' ? [] : [{ token: access === 'token' ? [] : [access] }],
    parameters: parametersOf(route),
    requestBody: method === 'POST' ? { required: true, content: taken } : undefined,
    responses: { 200: { description: gives, content: content({}) }, ...Object.fromEntries(failures) },
  };
}

function statusesOf({ method, path, access, body, isRated }: Route): (keyof typeof FAILURES)[] {
  return [
    ...(access === 'anyone' ? ([400, 403] as const) : ([400, 401, 403, 503] as const)),
    ...(isRated ? ([429] as const) : []),
    ...(path.includes('{') ? ([404, 409] as const) : []),
    ...(body ? ([409] as const) : []),
    ...(method === 'POST' ? ([413, 415] as const) : []),
  ];
}

function parametersOf({ path, query = [], headers = {}, schema }: Described): object[] {
  const member = (name: string, place: string): object => ({
    name,
    in: place,
    explode: false,
    required: place === 'path' || (schema.required?.includes(name) ?? false),
    schema: schema.properties?.[name] ?? { type: 'string' },
  });
  return [
    ...(path.match(/(?<=\{)\w+/g) ?? []).map((name) => member(name, 'path')),
    ...query.map((name) => member(name, 'query')),
    ...Object.entries(headers).map(([name, description]) => ({
      name,
      in: 'header',
      description,
      schema: text,
    })),
  ];
}

function bodyOf({ body = [], schema }: Described): object {
  return {
    type: 'object',
    properties: Object.fromEntries(
      body.map((name) => [name, schema.properties?.[name] ?? { type: 'string' }]),
    ),
    required: body.filter((name) => schema.required?.includes(name)),
  };
}
