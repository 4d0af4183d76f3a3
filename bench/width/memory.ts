import type { Shadow } from '../../src/index.ts';
import { words } from '../memory.ts';
import { newPath, type Place, plain, query, type Work } from './work.ts';

const lesson = ({ dir }: Place): { content: string; sources: string[]; projectDir: string } => ({
  content: words(30),
  sources: ['cart.js'],
  projectDir: dir,
});

const remembered = async (place: Place, shadow: Shadow): Promise<string> =>
  (await shadow.remember(lesson(place))).id;

const drafted = async (place: Place, shadow: Shadow): Promise<string> =>
  (await shadow.draft({ ...lesson(place), mode: 'agent' })).id;

export const MEMORY: Work[] = [
  {
    name: 'remember',
    call: ({ dir }, _, input = { content: words(30), sources: ['cart.js'] }) => ({
      cli: ['remember', input.content, '--source', 'cart.js'],
      library: ['remember', { ...input, projectDir: dir }],
      http: ['/api/v6/remember', { ...input, projectDir: dir }],
      mcp: ['remember', input],
    }),
  },
  {
    name: 'recall',
    call: ({ dir }, _, input = { query: words(6), projectDir: dir }) => ({
      cli: ['recall', input.query],
      library: ['recall', input],
      http: query('/api/v6/ww2br-recall', input),
      mcp: ['global_recall', input],
    }),
  },
  {
    name: 'brief',
    call: ({ dir }, _, input = { projectDir: dir }) => ({
      cli: ['brief'],
      library: ['brief', input],
      http: query('/api/v6/resume-pack', input),
      mcp: ['live_brain_brief'],
    }),
  },
  {
    name: 'memory timeline',
    call: ({ dir }, _, input = { projectDir: dir }) => ({
      cli: ['memory', 'timeline'],
      library: ['lessons', input],
      http: query('/api/v6/memory-browser', input),
      mcp: ['global_timeline'],
    }),
  },
  {
    name: 'memory status',
    call: ({ dir }, _, input = { projectDir: dir }) => ({
      cli: ['memory', 'status'],
      library: ['memoryStatus', input],
      http: query('/api/v6/live-brain', input),
      mcp: ['live_brain_status'],
    }),
  },
  plain('memory stats', 'memoryStats', undefined, 'global_stats'),
  plain('memory hygiene', 'memoryHygiene'),
  plain('memory eval', 'memoryEval'),
  {
    name: 'memory train-pack',
    call: (place) => ({
      cli: ['memory', 'train-pack', '-o', newPath(place, '.jsonl')],
      library: ['trainPack'],
      mcp: ['live_brain_train_pack'],
    }),
  },
  { name: 'memory graph', call: () => ({ library: ['memoryGraph'], http: ['/api/v6/memory-graph'] }) },
  {
    name: 'handoff',
    call: (_place, _made, [from, to] = ['codex', 'claude-code']) => ({
      cli: ['handoff', from, to],
      library: ['handoff', { from, to }],
      mcp: ['agent_handoff', { fromAgent: from, toAgent: to }],
    }),
  },
  {
    name: 'memory show',
    prepare: remembered,
    call: (_, id) => ({
      cli: ['memory', 'show', id],
      library: ['lesson', { id }],
      mcp: ['get_lesson', { id }],
    }),
  },
  {
    name: 'memory retract',
    prepare: remembered,
    call: (_, id) => ({
      cli: ['memory', 'retract', id],
      library: ['retract', { id }],
      http: ['/api/v6/retract', { id }],
      mcp: ['retract', { id }],
    }),
  },
  {
    name: 'memory share',
    prepare: remembered,
    call: (_, id) => ({ cli: ['memory', 'share', id], library: ['share', { id }] }),
  },
  {
    name: 'memory unshare',
    async prepare(place, shadow) {
      const id = await remembered(place, shadow);
      await shadow.share({ id });
      return id;
    },
    call: (_, id) => ({ cli: ['memory', 'unshare', id], library: ['unshare', { id }] }),
  },
  {
    name: 'memory draft',
    call: (place, _, input = lesson(place)) => ({
      cli: ['memory', 'draft', input.content, '--source', 'cart.js'],
      library: ['draft', input],
      http: ['/api/v6/seed-draft', input],
      mcp: ['seed_draft', { content: input.content, sources: input.sources }],
    }),
  },
  plain('memory drafts', 'drafts', '/api/v6/seed-drafts'),
  // The library made the draft, so only another caller may approve it.
  { name: 'memory approve', prepare: drafted, call: (_, id) => ({ http: ['/api/v6/seed-approve', { id }] }) },
  {
    name: 'memory commit',
    async prepare(place, shadow) {
      const id = await drafted(place, shadow);
      await place.http(['/api/v6/seed-approve', { id }]);
      return id;
    },
    call: (_, id) => ({
      cli: ['memory', 'commit', id],
      library: ['commitDraft', { id }],
      http: ['/api/v6/seed-commit', { id }],
    }),
  },
  {
    name: 'memory reject',
    prepare: drafted,
    call: (_, id) => ({
      cli: ['memory', 'reject', id],
      library: ['rejectDraft', { id }],
      http: ['/api/v6/seed-reject', { id }],
    }),
  },
  {
    name: 'forget',
    prepare: remembered,
    call: (_, id) => ({ cli: ['forget', id, '--yes'], library: ['forget', { id }] }),
  },
];
