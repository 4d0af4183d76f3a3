// Starts the built server as a user would, on a free port of loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { CLI, newUser } from '../support/shadow.ts';

export const MASTER = ['every', 'scope', 'and', 'too', 'long', 'to', 'guess'].join('-');

export async function startServer(user = newUser(), { args = [], token = MASTER } = {}) {
  const env = { ...user.env, SHADOW_TOKEN: token };
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const child = spawn(process.execPath, [CLI, 'serve', ...port, ...args], { env, cwd: user.folder });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const closed = once(child, 'close');
  const failed = closed.then(() => [`the server ended: ${stderr}`]);
  const url = String((await Promise.race([once(child.stdout, 'data'), failed]))[0]).trim();
  if (!url.startsWith('http')) throw new Error(url);

  /** With node:http, since fetch will not send a Host of the caller's choosing. */
  function open(method, path, headers = {}) {
    const all = { authorization: `Bearer ${MASTER}`, 'content-type': 'application/json', ...headers };
    const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    const outgoing = request(url + path, { method, headers: given, agent: false });
    const answer = once(outgoing, 'response').then(async ([response]) => {
      // The server may close the connection on a body that it has refused.
      outgoing.on('error', () => undefined);
      const bytes = await buffer(response);
      const json = response.headers['content-type']?.includes('json') ? JSON.parse(bytes) : undefined;
      return { status: response.statusCode, headers: response.headers, bytes, json };
    });
    return { outgoing, answer };
  }

  function send(method, path, body, headers) {
    const { outgoing, answer } = open(method, path, headers);
    outgoing.end(typeof body === 'object' && !(body instanceof Uint8Array) ? JSON.stringify(body) : body);
    return answer;
  }

  return {
    user,
    url,
    pid: child.pid,
    open,
    send,
    get: (path, headers) => send('GET', path, undefined, headers),
    post: (path, body, headers) => send('POST', path, body, headers),
    stderr: () => stderr,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    /** Resolves to the exit code. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const described = {
  agent: { name: 'billing-agent', version: '2.1.0' },
  environment_fingerprint: { os: 'linux', node_version: 'v20.20.0' },
};

export const said = (text, more) => ({ event_type: 'prompt', actor: 'user', payload: { text }, ...more });

export const whole = (session_id, events = [said('Refund order 17.')]) => ({
  session: { ...described, session_id },
  events,
});

export const fakeSecret = () => ['ghp', 'Zq8Lw3Rt6Yb1Nc4Vx7Km0Hs5Df2Gj9Pa3Ue6'].join('_');
