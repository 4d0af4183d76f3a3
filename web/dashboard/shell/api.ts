// Calls the server. The session is kept in localStorage, which unlike a cookie belongs to one port.
import type { OperationName, Operations, OutputOf } from '../../../src/operations/index.ts';
import { isTeam } from './about.ts';
import { Store } from './store.ts';

export type { OperationName, OutputOf };
export type InputOf<Name extends OperationName> = NonNullable<Parameters<Operations[Name]>[0]>;

const KEY = 'shadow.session';

export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

/** Null when this browser is not signed in. Signing in on one tab signs in the others. */
export const session = new Store(localStorage.getItem(KEY));
addEventListener('storage', ({ key }) => (key ?? KEY) === KEY && session.set(localStorage.getItem(KEY)));

async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`/dashboard/${path}`, { method: 'POST', ...init }).catch(() => {
    const hint = isTeam ? 'try again shortly' : 'start it again with `shadow browse`';
    throw new Failure('UNREACHABLE', 'the server does not answer', hint);
  });
  if (response.ok) return response;
  // A proxy answers in its own way for a replica that is gone.
  const { code, error, remediation } = await response
    .json()
    .catch(() => ({ code: 'UNREACHABLE', error: `the server answered HTTP ${response.status}` }));
  throw new Failure(code, error, remediation);
}

export async function send(path: string, input: object = {}, signal?: AbortSignal): Promise<Response> {
  const used = session.value;
  const headers = { 'Content-Type': 'application/json', 'Shadow-Session': used ?? '' };
  try {
    return await request(path, { headers, body: JSON.stringify(input), signal });
  } catch (error) {
    if ((error as Failure).code === 'UNAUTHORIZED' && localStorage.getItem(KEY) === used) forget();
    throw error;
  }
}

export async function ask<Answer>(path: string, input?: object, signal?: AbortSignal): Promise<Answer> {
  return (await send(path, input, signal)).json();
}

/** Runs one of the operations in src/http/dashboard/offered.ts, as a person. Rejects with a Failure. */
export function run<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  return ask(`run/${name}`, input);
}

/** `code` is that of a link, or on a team's server a token. */
export async function signIn(code: string): Promise<void> {
  const response = await request('sign-in', { headers: { 'Shadow-Code': encodeURIComponent(code) } });
  localStorage.setItem(KEY, (await response.json()).session);
  session.set(localStorage.getItem(KEY));
}

export async function signOut(): Promise<void> {
  await send('sign-out');
  forget();
}

function forget(): void {
  localStorage.removeItem(KEY);
  session.set(null);
}
