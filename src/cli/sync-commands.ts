import type { Command } from './command.ts';

const CHOICES = {
  '--all': 'every project, and sessions that belong to none',
  '--own': "Shadow's own streams, such as boards and credit decisions",
};

export const SYNC_COMMANDS: Command[] = [
  {
    usage: 'sync push',
    isDefault: true,
    summary: 'Send the server what is new; `shadow sync` alone does this',
    example: 'shadow sync push',
    options: { '--background': 'leave it to another sync, if one is already waiting its turn' },
    load: async () => (await import('./sync.ts')).push,
  },
  {
    usage: 'sync enrol <url>',
    summary: 'Join a team, with the token in SHADOW_SYNC_TOKEN or on standard input',
    example: 'shadow sync enrol https://shadow.example.com',
    options: {
      '--name <name>': "what the team calls this machine, after the token's name",
      '--server-key <fingerprint>': 'refuse a server with any other key',
      '--allow-http': 'allow plain http beyond this machine',
    },
    load: async () => (await import('./sync.ts')).enrol,
  },
  {
    usage: 'sync share [folders...]',
    summary: "Let these projects' payloads leave the machine, earlier ones too",
    example: 'shadow sync share ~/src/shop',
    options: CHOICES,
    load: async () => (await import('./sync.ts')).share,
  },
  {
    usage: 'sync unshare [folders...]',
    summary: 'Send only hashes of these projects from now on',
    example: 'shadow sync unshare --all --own',
    options: CHOICES,
    load: async () => (await import('./sync.ts')).unshare,
  },
  {
    usage: 'sync status',
    summary: 'Show what is shared, and what is waiting',
    example: 'shadow sync status',
    load: async () => (await import('./sync.ts')).status,
  },
  {
    usage: 'sync leave',
    summary: 'Stop syncing, and forget the token',
    example: 'shadow sync leave',
    load: async () => (await import('./sync.ts')).leave,
  },
];
