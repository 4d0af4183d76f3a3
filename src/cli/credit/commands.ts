import { type Command, DATABASE } from '../command.ts';

const POLICY = { '--policy <file>': 'use this policy in place of the one in force' };

export const CREDIT_COMMANDS: Command[] = [
  {
    usage: 'credit decide [file]',
    summary: 'Decide one JSON loan or a CSV file of them, and sign and record each decision',
    example: 'shadow credit decide loans.csv -o results.csv',
    options: {
      '-o, --output <file>': "write each CSV row's result here, as CSV",
      '--ignore <columns>': 'columns to leave out, separated by commas',
      '--dry-run': 'decide, but sign and record nothing',
      ...POLICY,
      '--what-if <policy>': 'with no file: show which past decisions this policy would change',
    },
    load: async () => (await import('./decide.ts')).decide,
  },
  {
    usage: 'credit deliberate <file>',
    summary: 'Decide one JSON loan, and have a model explain the verdict',
    example: 'shadow credit deliberate loan.json --model llama3.2 --url http://127.0.0.1:11434/v1',
    options: {
      '--model <id>': 'the model (default: SHADOW_MODEL); without one, none is asked',
      '--url <address>': "the model's address (default: SHADOW_MODEL_URL)",
      '--provider <name>': 'anthropic, or openai-compatible (the default with an address)',
      ...POLICY,
    },
    load: async () => (await import('./decide.ts')).deliberate,
  },
  {
    usage: 'credit decisions',
    summary: 'List recorded decisions, newest first',
    example: 'shadow credit decisions --verdict block',
    options: {
      '--verdict <verdict>': 'only approve, escalate, block or refuse_to_serve',
      '--loan <id>': "only this loan's",
      '--before <id>': 'only those before this decision',
      '--limit <count>': 'at most this many (default: 50)',
    },
    load: async () => (await import('./decisions.ts')).list,
  },
  {
    usage: 'credit show <id>',
    summary: "Show and check one decision, by its own id or its loan's",
    example: 'shadow credit show L-1002',
    load: async () => (await import('./decisions.ts')).show,
  },
  {
    usage: 'credit policy [action] [file]',
    summary: 'Show the policy in force, check a policy file, or sign one into force',
    example:
      'shadow credit policy -o policy.json\n  shadow credit policy check policy.json\n  shadow credit policy sign policy.json',
    options: { '-o, --output <file>': "write the policy's text to a new file, to edit", ...DATABASE },
    load: async () => (await import('./policy.ts')).policy,
  },
  {
    usage: 'credit notice <id>',
    summary: 'Write the adverse-action notice for a decision or a loan, and record its hash',
    example:
      'shadow credit notice L-1002 --creditor NAME --creditor-address ADDRESS --creditor-phone NUMBER --agency NAME --agency-address ADDRESS -o notice.html',
    options: {
      '--creditor <name>': 'the lender (required)',
      '--creditor-address <address>': 'its address (required)',
      '--creditor-phone <number>': 'where the applicant can ask for reasons (required)',
      '--agency <name>': 'the federal agency that oversees the lender (required)',
      '--agency-address <address>': 'its address (required)',
      '--applicant <name>': 'printed, but not recorded',
      '--applicant-address <address>': 'printed, but not recorded',
      '--bureau <name>': 'the credit bureau, if its report was used; it needs the next three',
      '--bureau-address <address>': 'its address',
      '--bureau-phone <number>': 'its telephone number',
      '--score-date <day>': 'when the score was made, as in 2026-11-30',
      '--key-factors <texts>': 'what lowered the score, separated by semicolons',
      '--language <code>': 'en (default) or es',
      '--declined': 'a reviewer has declined this escalated loan',
      '--html': 'a page to print',
      '-o, --output <file>': 'write it here',
    },
    load: async () => (await import('./notice.ts')).notice,
  },
  {
    usage: 'credit report',
    summary: "Write an examiner's packet: verdicts, reasons, policies, approval rates and the evidence",
    example: 'shadow credit report --since 2027-01-01 --until 2027-03-31 --groups groups.csv -o packet',
    options: {
      '--since <day>': 'from this day, as in 2027-01-31, today or 7d',
      '--until <day>': 'up to and including this day',
      '--groups <file>': "a CSV file with each loan's id and group",
      '--group-column <heading>': "the groups' column (default: group)",
      '-o, --output <folder>': 'a new folder (default: credit-report-DAY, here)',
    },
    load: async () => (await import('./report.ts')).report,
  },
  {
    usage: 'credit verify [packet]',
    summary: "Check each decision's link and signature and decide it again, in the ledger or a packet",
    example: 'shadow credit verify packet --public-key signer.pem',
    options: {
      '--public-key <pem>': "the signer's public key; without it, only your own is trusted",
      '--head <hash>': 'a head from an earlier check, which the chain must still reach',
    },
    load: async () => (await import('./verify.ts')).verify,
  },
];
