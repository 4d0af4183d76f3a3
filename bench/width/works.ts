// What users ask for, spelt for each way in that offers it. Each call makes fresh input.
import { randomUUID } from 'node:crypto';
import type { OperationName } from '../../src/operations/index.ts';
import { words } from '../memory.ts';
import { sampleTexts } from '../sample-text.ts';

export interface Call {
  cli?: string[];
  library?: [OperationName, object?];
  /** With a body it is a POST. */
  http?: [path: string, body?: object];
  mcp?: [tool: string, input?: object];
  hook?: object;
}

/** `row` is one that nobody has claimed. */
export interface Place {
  dir: string;
  entity: string;
  row: string;
}

export interface Work {
  name: string;
  /** It reads the whole ledger, so it is run once. */
  isWhole?: boolean;
  /** Run first, through the library, and not timed. */
  before?(place: Place): Call['library'];
  call(place: Place): Call;
}

const text = sampleTexts(250);
const [id, by] = ['session-0', 'bench'];
const query = (path: string, input: Record<string, string>): [string] => [
  `${path}?${new URLSearchParams(input)}`,
];
const claimed = ({ dir, row }: Place): Call['library'] => ['throw', { repo: dir, row, by }];
const hook = (name: string, cwd: string, more: object = {}): Call => ({
  hook: { hook_event_name: name, session_id: randomUUID(), cwd, ...more },
});

export const LOAN = { credit_score: 702, debt_to_income: 0.33, loan_to_value: 0.74, amount: 180_000 };

export const WORKS: Work[] = [
  { name: 'start a session', call: ({ dir }) => hook('SessionStart', dir) },
  {
    name: 'record an event',
    call: ({ dir }) => {
      const session = {
        agent: { name: by, version: '1' },
        environment_fingerprint: { os: 'a', node_version: 'b' },
      };
      const body = { session, events: [{ event_type: 'prompt', actor: 'user', payload: { text: text() } }] };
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
    call: (_, command = `grep -r ${words(1)} src | head`) => ({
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
    call: (_, input = { query: text().split(/\W+/).slice(2, 5).join(' ') }) => ({
      cli: ['search', input.query],
      library: ['search', input],
      http: query('/api/search', input),
      mcp: ['search_sessions', input],
    }),
  },
  {
    name: 'why',
    call: ({ dir }, input = { file: `${dir}/src/first.ts`, line: 2 }) => ({
      cli: ['why', 'src/first.ts:2'],
      library: ['why', input],
      mcp: ['why', input],
    }),
  },
  { name: 'cost', call: () => ({ cli: ['cost'], library: ['cost'], http: ['/api/cost'] }) },
  {
    name: 'export',
    call: ({ dir }) => ({
      cli: ['export', id, '-o', `${dir}/../${randomUUID()}.json`],
      library: ['bundle', { id }],
      http: [`/api/sessions/${id}/bundle`],
    }),
  },
  {
    name: 'verify a session',
    call: () => ({
      library: ['verifySession', { id }],
      http: [`/api/sessions/${id}/verify`],
      mcp: ['verify', { id }],
    }),
  },
  { name: 'checkpoint', call: () => ({ cli: ['checkpoint'], library: ['checkpoint'] }) },
  { name: 'doctor', call: () => ({ cli: ['doctor'], library: ['doctor'] }) },
  {
    name: 'status',
    call: () => ({ cli: ['status'], library: ['status'], http: ['/api/status'], mcp: ['board_status'] }),
  },
  {
    name: 'throw',
    call: ({ dir, entity, row }) => ({
      cli: ['throw', row, '--by', by],
      library: ['throw', { repo: dir, row, by }],
      http: [`/api/boards/${entity}/throw`, { row, by }],
      mcp: ['board_throw', { row, by }],
    }),
  },
  ...(['return', 'accept'] as const).map((act) => ({
    name: act,
    before: claimed,
    call: ({ dir, entity, row }: Place): Call => ({
      cli: [act, row, '--by', by],
      library: [act, { repo: dir, row, by }],
      http: [`/api/boards/${entity}/rows/${row}/${act}`, { by }],
      mcp: [`board_${act}`, { row, by }],
    }),
  })),
  {
    name: 'remember',
    call: ({ dir }, input = { content: words(30), sources: ['cart.js'] }) => ({
      cli: ['remember', input.content, '--source', 'cart.js'],
      library: ['remember', { ...input, projectDir: dir }],
      http: ['/api/v6/remember', { ...input, projectDir: dir }],
      mcp: ['remember', input],
    }),
  },
  {
    name: 'recall',
    call: ({ dir }, input = { query: words(6), projectDir: dir }) => ({
      cli: ['recall', input.query],
      library: ['recall', input],
      http: query('/api/v6/ww2br-recall', input),
      mcp: ['global_recall', input],
    }),
  },
  {
    name: 'brief',
    call: ({ dir }, input = { projectDir: dir }) => ({
      cli: ['brief'],
      library: ['brief', input],
      http: query('/api/v6/resume-pack', input),
      mcp: ['live_brain_brief'],
    }),
  },
  {
    name: 'memory timeline',
    call: ({ dir }, input = { projectDir: dir }) => ({
      cli: ['memory', 'timeline'],
      library: ['lessons', input],
      http: query('/api/v6/memory-browser', input),
      mcp: ['global_timeline'],
    }),
  },
  {
    name: 'memory status',
    call: ({ dir }, input = { projectDir: dir }) => ({
      cli: ['memory', 'status'],
      library: ['memoryStatus', input],
      http: query('/api/v6/live-brain', input),
      mcp: ['live_brain_status'],
    }),
  },
  { name: 'memory stats', call: () => ({ cli: ['memory', 'stats'], mcp: ['global_stats'] }) },
  { name: 'memory drafts', call: () => ({ cli: ['memory', 'drafts'] }) },
  {
    name: 'credit decide',
    call: ({ dir }, input = { loan: { ...LOAN, loan_id: randomUUID() } }) => ({
      cli: ['credit', 'decide', `${dir}/../loan.json`],
      library: ['creditDecide', input],
      http: ['/api/loan-council', input],
      mcp: ['shadow_loan_council', input],
    }),
  },
  {
    name: 'credit decisions',
    call: () => ({
      cli: ['credit', 'decisions'],
      library: ['creditDecisions'],
      http: ['/api/decisions'],
      mcp: ['shadow_recall'],
    }),
  },
  { name: 'credit calibration', call: () => ({ mcp: ['shadow_calibration'] }) },
  { name: 'credit verify', isWhole: true, call: () => ({ cli: ['credit', 'verify'] }) },
  { name: 'verify', isWhole: true, call: () => ({ cli: ['verify'] }) },
];
