// Every command, by its heading in the help. A handler loads only when its command is run.
import { BOARD_COMMANDS } from './board/commands.ts';
import type { Command } from './command.ts';
import { CREDIT_COMMANDS } from './credit/commands.ts';
import { MEMORY_COMMANDS } from './memory/commands.ts';
import { TEACH_COMMANDS } from './teach/commands.ts';

/** Commands that only hold others. */
export const PARENTS: Record<string, string> = {
  credit: 'Make credit decisions that can be proved and explained',
  guard: 'Judge what an agent is about to do',
  memory: 'Look after the lessons that agents share',
  keys: 'Manage the signing key, and the keys that you trust',
  teach: 'Show a web task once, and have an agent repeat it',
  token: "Manage the server's bearer tokens",
};

export const COMMANDS: Record<string, Command[]> = {
  'Set-up': [
    {
      usage: 'attach [hosts...]',
      summary: 'Start recording the named AI hosts, or every installed one',
      example: 'shadow attach claude-code --dry-run',
      options: {
        '--project': 'only in this project',
        '--dry-run': 'show what would change, and change nothing',
        '--import': 'record past sessions too',
        '--no-import': 'do not offer to record past sessions',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./attach.ts')).attach,
    },
    {
      usage: 'detach [hosts...]',
      summary: "Take Shadow out of the named hosts' settings, or out of all",
      example: 'shadow detach claude-code',
      options: {
        '--project': 'only in this project',
        '--dry-run': 'show what would change, and change nothing',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./attach.ts')).detach,
    },
    {
      usage: 'audit',
      summary: 'List the hosts that are installed, and where each is attached',
      example: 'shadow audit',
      load: async () => (await import('./doctor.ts')).audit,
    },
    {
      usage: 'doctor',
      summary: 'Check that recording works, and say what to do where it does not',
      example: 'shadow doctor',
      load: async () => (await import('./doctor.ts')).doctor,
    },
    {
      usage: 'completion <shell>',
      summary: 'Print a completion script for bash, zsh or fish',
      example: 'source <(shadow completion bash)',
      load: async () => (await import('./completion.ts')).completionOf(Object.values(COMMANDS).flat()),
    },
    {
      usage: 'pause',
      summary: 'Stop recording; what happens meanwhile is never imported',
      example: 'shadow pause --project',
      options: { '--project': 'only in this project' },
      load: async () => (await import('./pause.ts')).pause,
    },
    {
      usage: 'resume',
      summary: 'Record again',
      example: 'shadow resume',
      options: { '--project': "end this project's pause" },
      load: async () => (await import('./pause.ts')).resume,
    },
  ],
  Record: [
    {
      usage: 'import <path...>',
      summary: 'Record past sessions from transcripts or GuardClaw ledgers, or lessons from a global.json',
      example: 'shadow import ~/.claude/projects',
      options: { '--public-key <pem>': 'the key that must have signed a GuardClaw ledger' },
      load: async () => (await import('./import.ts')).importFiles,
    },
    {
      usage: 'sessions',
      summary: 'List recorded sessions, newest first',
      example: 'shadow sessions --project',
      options: {
        '--project': 'only those of this project',
        '--host <name>': 'only those of this host',
        '--limit <count>': 'at most this many',
      },
      load: async () => (await import('./sessions.ts')).sessions,
    },
    {
      usage: 'show <id>',
      summary: 'Show what happened in a session',
      example: 'shadow show 3b0861a9',
      options: { '--all': 'every event, however many' },
      load: async () => (await import('./sessions.ts')).show,
    },
    {
      usage: 'why <file:line>',
      summary: 'Show the prompt, model and session that wrote a line',
      example: 'shadow why src/cart.js:6',
      load: async () => (await import('./why.ts')).why,
    },
    {
      usage: 'search <words...>',
      summary: 'Find recorded events that hold all of these words, newest first',
      example: 'shadow search rounding cart.js --project',
      options: {
        '--project': 'only in this project',
        '--host <name>': 'only in sessions of this host',
        '--session <id>': 'only in this session',
        '--limit <count>': 'at most this many (default: 20)',
      },
      takesAnyText: true,
      load: async () => (await import('./search.ts')).search,
    },
    {
      usage: 'cost',
      summary: 'Add up tokens and their list price',
      example: 'shadow cost --by project,model --since 7d',
      options: {
        '--by <columns>': 'any of day, project, host and model (default: all)',
        '--since <day>': 'from this day, as in 2027-01-31, today or 7d',
        '--until <day>': 'up to and including this day',
        '--project': 'only this project',
        '--host <name>': 'only this host',
      },
      load: async () => (await import('./cost.ts')).cost,
    },
    {
      usage: 'guard check',
      summary: 'Judge a command, path, URL or text in strict mode, without running it',
      example: 'shadow guard check --command "git reset --hard"',
      options: {
        '--command <command>': 'a shell command',
        '--file <path>': 'a path that would be read or written; the file is not opened',
        '--url <url>': 'an address that would be fetched',
        '--content <text>': 'text that may hold a secret or a prompt injection',
      },
      load: async () => (await import('./guard.ts')).guardCheck,
    },
  ],
  Evidence: [
    {
      usage: 'export <id>',
      summary: 'Write a session as one signed file that verifies offline',
      example: 'shadow export 3b0861a9 -o session.json',
      options: {
        '-o, --output <file>': 'where to write it (default: shadow-ID.json or .html, here)',
        '--html': 'a report for people, with the evidence inside',
        '--no-payloads': 'only hashes: no prompts, code or output',
        '--withhold <numbers>': 'only hashes for these events, as in 3,7-9',
        '--withhold-match <text>': 'only hashes for the events that hold this text',
        '--event <number>': 'this event alone, with the proof that it is in the ledger',
      },
      load: async () => (await import('./evidence.ts')).exportSession,
    },
    {
      usage: 'verify [path]',
      summary: 'Verify a bundle, report, store, receipt or GuardClaw ledger, or else the whole ledger',
      example: 'shadow verify session.json --public-key signer.pem',
      options: {
        '--public-key <pem>':
          "the signer's public key; without it, your own keys and those of `keys trust` count",
        '--check-anchors <mode>': 'off, structural or full (default: full if a root is given)',
        '--ca-trust <pem>': 'the certificates of the timestamp authorities that you trust',
        '--rekor-key <pem>': 'the public keys of the Rekor logs that you trust',
        '--witness-key <key>': 'the key of a C2SP witness that you trust, or a file of them; may be repeated',
        '--revocation <file...>': 'statements from `keys revoke` to apply',
        '--head <hash>': 'the head hash, kept from earlier, that a GEF ledger must reach',
        '--profile <name>': 'banking-v1: exit 4 if the bundle lacks what a credit examiner needs',
        '--since <checkpoint>': 'prove that the ledger extends a checkpoint that was kept elsewhere',
      },
      lists: ['witness-key'],
      load: async () => (await import('./verify.ts')).verify,
    },
    {
      usage: 'checkpoint',
      summary: "Print the ledger's signed checkpoint, to keep elsewhere",
      example: 'shadow checkpoint > today.checkpoint',
      load: async () => (await import('./evidence.ts')).checkpoint,
    },
    {
      usage: 'anchor [target]',
      summary: 'Have an outside witness vouch for the ledger so far, a session or a bundle file',
      example: 'shadow anchor --tsa https://tsa.example/stamp',
      options: {
        '--tsa <url>': 'an RFC 3161 timestamp authority; it is sent one hash',
        '--rekor <url>': 'a Rekor log; it publishes one hash, a signature and a public key for good',
        '--witness <url>': 'a C2SP witness that knows this log; it is sent the checkpoint',
        '--witness-key <key>': "that witness's verifier key, or a file that holds it",
        '-o, --output <file>': "where to write the session's or the file's anchored bundle",
        '--timeout <seconds>': 'how long to wait for each (default: 15, and 30 for Rekor 2)',
      },
      load: async () => (await import('./anchor.ts')).anchor,
    },
    {
      usage: 'erase [id]',
      summary: 'Erase recorded text for good; the ledger still verifies',
      example: 'shadow erase --match "account 20417"',
      options: {
        '--event <numbers>': 'only these events of the session, as in 3,7-9',
        '--match <text>': 'only payloads that hold this text, in any letter case',
        '--loan <id>': "only this loan's credit decisions and notices",
        '--before <day>': 'only what happened before this day, as in 2027-01-31',
        '--older-than <age>': 'the same, by age, as in 90d',
        '--dry-run': 'show what would be erased, and erase nothing',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./erase.ts')).erase,
    },
    {
      usage: 'keys show',
      summary: 'Show the public key that verifies your evidence',
      example: 'shadow keys show --pem > signer.pem',
      options: {
        '--pem': 'print the key itself',
        '--first': 'the first key, which verifies the evidence of every later one too',
      },
      load: async () => (await import('./keys.ts')).show,
    },
    {
      usage: 'keys rotate',
      summary: 'Hand over to a new signing key, and destroy the old one',
      example: 'shadow keys rotate',
      options: {
        '-o, --output <file>': 'where to write the new key, if yours comes from the environment',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./keys.ts')).rotate,
    },
    {
      usage: 'keys delegate [name]',
      summary: 'Make a scoped, expiring key for CI or an agent',
      example: 'shadow keys delegate ci --scope sessions:codex --expires 7d -o ci.pem',
      options: {
        '--scope <scopes>':
          'any of sessions, sessions:AGENT and receipts, separated by commas (default: sessions)',
        '--expires <when>': 'as in 12h, 7d or 2027-01-31 (default: 30d)',
        '-o, --output <file>': 'where to write it (default: print it)',
      },
      load: async () => (await import('./keys.ts')).delegate,
    },
    {
      usage: 'keys revoke [key]',
      summary: 'Declare a key stolen, by fingerprint, name or PEM file; by default the current one',
      example: 'shadow keys revoke ci -o revocation.json',
      options: {
        '--since <when>': 'from when it may have been in other hands, as in 3d or 2027-01-31 (default: now)',
        '-o, --output <file>': 'where to write the statement (default: shadow-revocation-KEY.json, here)',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./keys.ts')).revoke,
    },
    {
      usage: 'keys trust [file]',
      summary: 'Trust a public key, or apply a revocation, in every later verify; or list them',
      example: 'shadow keys trust signer.pem --name acme',
      options: {
        '--name <name>': 'what to call the key',
        '--witness <key>': "trust a C2SP witness's cosignatures, by its verifier key or a file of them",
        '--remove <key>': 'stop trusting this name or fingerprint',
      },
      load: async () => (await import('./keys.ts')).trust,
    },
    {
      usage: 'backup [file]',
      summary: 'Copy the ledger to one file, even while it is being written',
      example: 'shadow backup monday.db',
      options: {
        '-o, --output <file>': 'the same as the argument (default: shadow-backup-TIME.db, here)',
        '--with-key': 'put the private key in it too, so that whoever has the file can sign as you',
      },
      load: async () => (await import('./backup.ts')).backup,
    },
    {
      usage: 'restore <file>',
      summary: 'Go back to a backup, less what was erased since',
      example: 'shadow restore monday.db',
      options: {
        '--public-key <pem>': 'the key that must have signed the backup',
        '--dry-run': 'check the backup, and change nothing',
        '-y, --yes': 'ask nothing',
      },
      load: async () => (await import('./backup.ts')).restore,
    },
    {
      usage: 'reindex',
      summary: 'Rebuild the indexes from the events',
      example: 'shadow reindex',
      load: async () => (await import('./evidence.ts')).reindex,
    },
  ],
  Board: BOARD_COMMANDS,
  Memory: MEMORY_COMMANDS,
  Teach: TEACH_COMMANDS,
  Credit: CREDIT_COMMANDS,
  Serve: [
    {
      usage: 'browse',
      summary: 'Open the dashboard, signed in with a one-time link',
      example: 'shadow browse --no-open',
      options: {
        '--port <number>': 'where to listen (default: 7191); 0 picks a free port',
        '--host <address>': 'the loopback address to listen on (default: 127.0.0.1)',
        '--root <folder>': 'the folder to work from (default: this one)',
        '--no-open': 'print the link, and start no browser',
        '--allow-host <names>': 'other names to answer to, separated by commas',
      },
      load: async () => (await import('./browse.ts')).browse,
    },
    {
      usage: 'serve',
      summary: 'Receive OpenTelemetry and events over HTTP, and answer queries',
      example: 'shadow serve --port 4318',
      options: {
        '--port <number>': 'where to listen (default: 4318); 0 picks a free port',
        '--host <address>': 'the interface to listen on (default: 127.0.0.1)',
        '--allow-host <names>': 'other names to answer to, separated by commas',
      },
      load: async () => (await import('./serve.ts')).serve,
    },
    {
      usage: 'token create [name]',
      summary: 'Make a token, and print it once',
      example: 'shadow token create ci --scope read,write',
      options: {
        '--scope <scopes>': 'read, write, board, accept or teach, separated by commas (default: write)',
      },
      load: async () => (await import('./tokens.ts')).create,
    },
    {
      usage: 'token list',
      summary: 'List the tokens',
      example: 'shadow token list',
      load: async () => (await import('./tokens.ts')).list,
    },
    {
      usage: 'token revoke <id>',
      summary: 'Revoke a token, in a running server too',
      example: 'shadow token revoke 5f1c09d2',
      load: async () => (await import('./tokens.ts')).revoke,
    },
    {
      usage: 'mcp',
      summary: "Serve Shadow's tools to an AI host over stdio",
      example: 'shadow mcp --tools record,guard',
      options: { '--tools <sets>': 'the tool sets to offer, separated by commas, or all' },
      load: async () => (await import('./mcp.ts')).mcp,
    },
  ],
};
