import type { Command } from '../command.ts';

const BROWSER = {
  '--browser <program>': 'Chrome or Chromium (default: SHADOW_BROWSER, or the installed one)',
};
const HEADED = { ...BROWSER, '--headed': 'show the browser' };
const TRYING = {
  '--set <name=value>': "a parameter's value; may be repeated",
  '--timeout <seconds>': 'how long to wait for each control and each effect',
  ...HEADED,
};
const RUNNING = {
  '--url <address>': 'start here, on another copy of the site',
  '--dry-run': 'stop before the first step that submits',
  ...TRYING,
};

export const TEACH_COMMANDS: Command[] = [
  {
    usage: 'teach record [stream]',
    summary: 'Do a web task once in a browser, and record it',
    example: 'shadow teach record --url https://wiki.example.com -o recording.json',
    options: {
      '--url <address>': 'where the task starts',
      '--site <address>': "with a stream file: the task's site",
      '--outcome <text>': 'what the page shows when the task is done',
      '-o, --output <file>': 'write the recording here (default: recording.json)',
      '--seconds <count>': 'end the recording after this long',
      '--port <number>': "open the browser's debugging port, so that a program can give the demonstration",
      '--headless': 'with --port: show no window',
      ...BROWSER,
    },
    load: async () => (await import('./record.ts')).record,
  },
  {
    usage: 'teach import <flow>',
    summary: 'Replay a Chrome Recorder flow once, and record it',
    example: 'shadow teach import flow.json -o recording.json',
    options: {
      '--url <address>': 'start here, on another copy of the site',
      '--outcome <text>': 'what the page shows when the task is done',
      '-o, --output <file>': 'write the recording here (default: recording.json)',
      ...HEADED,
    },
    load: async () => (await import('./record.ts')).importFlow,
  },
  {
    usage: 'teach synthesize <recording>',
    summary: 'Turn a recording into an agent that you can read and edit',
    example: 'shadow teach synthesize recording.json --instruction "Book a visit for {pet}" --param pet=Rex',
    options: {
      '-i, --instruction <text>': 'what the agent is for',
      '--param <name=value>': 'name the parameter that held this value; may be repeated',
      '--outcome <text>': 'what the page shows when the task is done',
      '-o, --output <file>': 'write the agent here (default: agent.yaml)',
      '--name <name>': "the agent's name (default: from the instruction)",
      '--model <id>': 'have this model word the goal and the prompt',
    },
    lists: ['param'],
    load: async () => (await import('./record.ts')).synthesize,
  },
  {
    usage: 'teach gate <agent>',
    summary: 'Replay an agent against its recorded responses, and sign a receipt if it reaches the outcome',
    example: 'shadow teach gate agent.yaml',
    options: { '--url <address>': 'replay against this test site, where the task is really done', ...TRYING },
    lists: ['set'],
    load: async () => (await import('./run.ts')).gate,
  },
  {
    usage: 'teach run <agent>',
    summary: 'Run a gated agent once',
    example: 'shadow teach run agent.yaml --set pet=Bella',
    options: RUNNING,
    lists: ['set'],
    load: async () => (await import('./run.ts')).run,
  },
  {
    usage: 'teach scale <agent>',
    summary: 'Run a gated agent once for each row of a CSV file; run it again to resume',
    example: 'shadow teach scale agent.yaml --rows rows.csv -o results.csv',
    options: {
      '--rows <file>': 'the CSV file, with a column for each parameter (required)',
      '--var <column>': 'vary only this column, or name one as PARAMETER=COLUMN; may be repeated',
      '-o, --output <file>': "write each row's result here, as CSV",
      '--concurrency <count>': 'how many rows to run at once (default: 4)',
      '--job <name>': 'start a job of its own, in which rows that were sent before are sent again',
      ...RUNNING,
    },
    lists: ['var', 'set'],
    load: async () => (await import('./run.ts')).scale,
  },
  {
    usage: 'teach runs [id]',
    summary: 'List runs, newest first, or show one',
    example: 'shadow teach runs --uncertain',
    options: {
      '--uncertain': 'only those that may have submitted without finishing',
      '--limit <count>': 'at most this many (default: 50)',
    },
    load: async () => (await import('./history.ts')).runs,
  },
  {
    usage: 'teach resolve <id>',
    summary: 'Say whether an uncertain run was submitted',
    example: 'shadow teach resolve 5f1c09d2 --not-submitted',
    options: {
      '--submitted': 'the site has it, so its row is done',
      '--not-submitted': 'the site does not, so its row may be run again',
    },
    load: async () => (await import('./history.ts')).resolve,
  },
];
