import { randomUUID } from 'node:crypto';
import { words } from '../memory.ts';
import { writeTranscript } from '../transcript.ts';
import { type Call, newPath, type Place, plain, query, text, type Work } from './work.ts';

const id = 'session-0';

const hook = (name: string, cwd: string, more: object = {}): Call => ({
  hook: { hook_event_name: name, session_id: randomUUID(), cwd, ...more },
});

const posted = (length: number): object => ({
  session: {
    agent: { name: 'bench', version: '1' },
    environment_fingerprint: { os: 'a', node_version: 'b' },
  },
  events: Array.from({ length }, () => ({ event_type: 'prompt', actor: 'user', payload: { text: text() } })),
});

function traced(): object {
  const [traceId, at] = [randomUUID().replaceAll('-', ''), `${Date.now()}000000`];
  const attributes = [{ key: 'gen_ai.operation.name', value: { stringValue: 'chat' } }];
  const span = {
    traceId,
    spanId: traceId.slice(16),
    name: 'chat',
    startTimeUnixNano: at,
    endTimeUnixNano: at,
    attributes,
  };
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
}

/** Of 200 events. */
export function newTranscript(place: Place, session = randomUUID()): string {
  const path = newPath(place, '.jsonl');
  writeTranscript(path, { session, events: 200, bytes: 250 });
  return path;
}

export const RECORD: Work[] = [
  { name: 'start a session', call: ({ dir }) => hook('SessionStart', dir) },
  {
    name: 'record an event',
    call: ({ dir }) => {
      const body = posted(1);
      const tool = { tool_name: 'Bash', tool_use_id: randomUUID(), tool_input: { command: 'npm test' } };
      return {
        ...hook('PostToolUse', dir, { ...tool, tool_response: { stdout: text() } }),
        library: ['appendEvents', { id: 'posted', ...body }],
        http: ['/api/sessions/posted/events', body],
      };
    },
  },
  { name: 'end a turn', call: ({ dir }) => hook('Stop', dir) },
  {
    name: 'guard check',
    call: (_place, _made, command = `grep -r ${words(1)} src | head`) => ({
      cli: ['guard', 'check', '--command', command],
      library: ['guardCheck', { command }],
      mcp: ['firewall_check', { command }],
    }),
  },
  {
    name: 'sessions',
    call: () => ({
      cli: ['sessions', '--limit', '20'],
      library: ['sessions', { limit: 20 }],
      http: ['/api/sessions?limit=20'],
      mcp: ['list_sessions'],
    }),
  },
  {
    name: 'show',
    call: () => ({
      cli: ['show', id],
      library: ['show', { id }],
      http: [`/api/sessions/${id}`],
      mcp: ['show_session', { id }],
    }),
  },
  {
    name: 'search',
    call: (_place, _made, input = { query: text().split(/\W+/).slice(2, 5).join(' ') }) => ({
      cli: ['search', input.query],
      library: ['search', input],
      http: query('/api/search', input),
      mcp: ['search_sessions', input],
    }),
  },
  {
    name: 'why',
    call: ({ dir }, _, input = { file: `${dir}/src/first.ts`, line: 2 }) => ({
      cli: ['why', 'src/first.ts:2'],
      library: ['why', input],
      mcp: ['why', input],
    }),
  },
  plain('cost', 'cost', '/api/cost'),
  plain('doctor', 'doctor'),
  plain('audit', 'audit'),
  {
    name: 'attach',
    prepare: (_, shadow) => shadow.detach({ hosts: ['codex'] }).then(() => 'codex'),
    call: (_, host) => ({ cli: ['attach', host, '--yes'], library: ['attach', { hosts: [host] }] }),
  },
  {
    name: 'detach',
    prepare: (_, shadow) => shadow.attach({ hosts: ['codex'] }).then(() => 'codex'),
    call: (_, host) => ({ cli: ['detach', host, '--yes'], library: ['detach', { hosts: [host] }] }),
  },
  { ...plain('pause', 'pause'), prepare: (_, shadow) => shadow.resume().then(String) },
  { ...plain('resume', 'resume'), prepare: (_, shadow) => shadow.pause().then(String) },
  {
    name: 'import 200 events',
    prepare: (place) => newTranscript(place),
    call: (_, path) => ({ cli: ['import', path], library: ['import', { paths: [path] }] }),
  },
  {
    name: 'post a session of 20 events',
    call: (_place, _made, body = posted(20)) => ({
      library: ['postSession', body],
      http: ['/api/evidence/events', body],
    }),
  },
  {
    name: 'record a trace',
    call: (_place, _made, body = traced()) => ({
      library: ['recordTelemetry', { signal: 'traces', body }],
      http: ['/v1/traces', body],
    }),
  },
];
