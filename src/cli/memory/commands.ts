// Memory's entries in the table of commands.
import type { Command } from '../command.ts';

const LESSON = {
  '--source <source>':
    'FILE, FILE:10-20, commit:SHA, a URL, event:SESSION#SEQ or receipt:ID; repeat for more',
  '--tag <tags>': 'tags, separated by commas',
  '--category <name>': 'such as decision or warning; warnings lead the briefing',
  '--importance <number>': 'from 0 to 1 (default: 0.5)',
};
const SCOPE = { '--all-projects': 'not only this project' };
const FILTERS = {
  ...SCOPE,
  '--agent <name>': 'only what this agent wrote',
  '--category <name>': 'only this category',
  '--tag <tag>': 'only with this tag',
};
const BRIEFING = {
  '--task <text>': 'what comes next; the lessons that bear on it come first',
  '-o, --output <file>': 'write it there',
};

export const MEMORY_COMMANDS: Command[] = [
  {
    usage: 'remember <text...>',
    summary: 'Save a lesson for every agent that works in this project',
    example: 'shadow remember "Keep prices in whole cents" --source src/cart.js:6-9',
    options: {
      ...LESSON,
      '--supersedes <id>': 'the lesson that this one replaces',
      '--agent <name>': 'who learned it (default: the host that runs the command, or you)',
    },
    lists: ['source', 'tag'],
    takesAnyText: true,
    load: async () => (await import('./lessons.ts')).remember,
  },
  {
    usage: 'recall [words...]',
    summary: 'Find lessons, the most relevant first, and check their sources',
    example: 'shadow recall rounding prices',
    options: {
      ...FILTERS,
      '--query <words>': 'the words, as an option',
      '--min-confidence <number>': 'leave out those below this, from 0 to 1',
      '--limit <count>': 'at most this many (default: 20)',
    },
    takesAnyText: true,
    load: async () => (await import('./lessons.ts')).recall,
  },
  {
    usage: 'forget <id>',
    summary: "Erase a lesson's text from the disk, with its copies in recorded sessions",
    example: 'shadow forget eaae53ef',
    options: { '-y, --yes': 'ask nothing' },
    load: async () => (await import('./lessons.ts')).forget,
  },
  {
    usage: 'brief [folder]',
    summary: 'Print what a new session is told: claims, where the last one stopped, and lessons',
    example: 'shadow brief --resume -o RESUME.md',
    options: { '--resume': 'add the working tree and more sessions', ...BRIEFING },
    load: async () => (await import('./brief.ts')).brief,
  },
  {
    usage: 'handoff <from> <to> [folder]',
    summary: 'Print what one agent needs to take over from another',
    example: 'shadow handoff codex claude-code --task "finish the release"',
    options: BRIEFING,
    load: async () => (await import('./brief.ts')).handoff,
  },
  {
    usage: 'memory status [folder]',
    summary: 'Show how healthy the lessons are',
    example: 'shadow memory status',
    options: SCOPE,
    load: async () => (await import('./reports.ts')).status,
  },
  {
    usage: 'memory stats [folder]',
    summary: 'Count lessons by state, agent, category and tag',
    example: 'shadow memory stats --all-projects',
    options: SCOPE,
    load: async () => (await import('./reports.ts')).stats,
  },
  {
    usage: 'memory hygiene [folder]',
    summary: 'List stale, duplicate, vague and unsourced lessons, each with its fix',
    example: 'shadow memory hygiene',
    options: SCOPE,
    load: async () => (await import('./reports.ts')).hygiene,
  },
  {
    usage: 'memory cite <id> <sources...>',
    summary: 'Give a lesson these sources as they are now, and keep its text',
    example: 'shadow memory cite eaae53ef src/cart.js:6-9',
    load: async () => (await import('./lessons.ts')).cite,
  },
  {
    usage: 'memory show <id>',
    summary: 'Show a lesson in full, with those that it replaced',
    example: 'shadow memory show eaae53ef',
    load: async () => (await import('./lessons.ts')).show,
  },
  {
    usage: 'memory retract <id>',
    summary: 'Hide a wrong lesson, and keep its history',
    example: 'shadow memory retract eaae53ef --reason "prices are decimals now"',
    options: { '--reason <text>': 'why it is wrong' },
    load: async () => (await import('./lessons.ts')).retract,
  },
  {
    usage: 'memory share [id]',
    summary: "Share a lesson, or all of this project's, with the team; alone, list what is shared",
    example: 'shadow memory share eaae53ef',
    options: { '--project': "all of this project's lessons, now and from now on" },
    load: async () => (await import('./sharing.ts')).share,
  },
  {
    usage: 'memory unshare [id]',
    summary: "Erase a lesson from the team's server and machines, and keep it here",
    example: 'shadow memory unshare eaae53ef',
    options: { '--project': "all of this project's lessons, and share no more of them" },
    load: async () => (await import('./sharing.ts')).unshare,
  },
  {
    usage: 'memory timeline [folder]',
    summary: 'List what was learned, newest first, with what was superseded or retracted',
    example: 'shadow memory timeline --limit 30',
    options: { ...FILTERS, '--limit <count>': 'at most this many (default: 50)' },
    load: async () => (await import('./lessons.ts')).timeline,
  },
  {
    usage: 'memory eval [folder]',
    summary: 'Try recall on stock queries or your own',
    example: 'shadow memory eval --queries "current blocker|verified command"',
    options: {
      '--queries <queries>': 'separated by |',
      '--file <path>': 'lines of {"query": …, "expected": [ID…]}, which give recall and MRR',
      '--limit <count>': 'hits for each query (default: 10)',
      ...SCOPE,
    },
    load: async () => (await import('./reports.ts')).evaluate,
  },
  {
    usage: 'memory train-pack [folder]',
    summary: 'Export the lessons as JSON lines of chat examples',
    example: 'shadow memory train-pack -o training.jsonl',
    options: {
      '-o, --output <file>': 'write it there',
      ...FILTERS,
      '--min-quality <score>': 'leave out those below this, from 0 to 100',
      '--limit <count>': 'only the best this many (default: all)',
    },
    load: async () => (await import('./reports.ts')).trainPack,
  },
  {
    usage: 'memory draft <text...>',
    summary: 'Write a lesson that waits for approval',
    example: 'shadow memory draft "Deploys need the VPN" --source docs/deploy.md',
    options: {
      ...LESSON,
      '--mode <who>': 'whose approval it needs: user, agent or dual (default: user; agent for your own)',
      '--approver <name>': 'the one token that may approve as an agent',
    },
    lists: ['source', 'tag'],
    takesAnyText: true,
    load: async () => (await import('./drafts.ts')).draft,
  },
  {
    usage: 'memory drafts',
    summary: 'List the waiting drafts, with those that recent sessions suggest',
    example: 'shadow memory drafts',
    options: { ...SCOPE, '--all': 'with those that were committed or rejected' },
    load: async () => (await import('./drafts.ts')).list,
  },
  {
    usage: 'memory approve <id>',
    summary: 'Approve a draft as the user; it needs a terminal',
    example: 'shadow memory approve 5f1c09d2',
    options: { '-y, --yes': 'do not show it and ask' },
    load: async () => (await import('./drafts.ts')).approve,
  },
  {
    usage: 'memory reject <id>',
    summary: 'Reject a draft for good',
    example: 'shadow memory reject 5f1c09d2 --reason "only true on staging"',
    options: { '--reason <text>': 'why' },
    load: async () => (await import('./drafts.ts')).reject,
  },
  {
    usage: 'memory commit <id>',
    summary: 'Make an approved draft a lesson',
    example: 'shadow memory commit 5f1c09d2',
    load: async () => (await import('./drafts.ts')).commit,
  },
];
