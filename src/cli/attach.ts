import { ShadowError } from '../error.ts';
import type { Operations, OutputOf } from '../operations/index.ts';
import type { Change } from '../record/setup/contract.ts';
import { quote } from '../record/setup/launchers.ts';
import { DECLINED, type Handler } from './command.ts';
import { describeImport } from './import.ts';
import { confirm, count, oneLine, paint, shortPath, table, warn } from './terminal.ts';

interface Options {
  project?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
  import?: boolean;
}

type Edits = OutputOf<'detach'>;

export const attach: Handler<Options> = async ({ args: hosts, options, shadow }) => {
  const project = options.project ? '.' : undefined;
  const result = await confirmed(options, (dryRun) => shadow.attach({ hosts, project, dryRun }));
  if (!result) return DECLINED;
  if (result.dryRun) return { data: result, text: () => describe(result, 'Nothing to change.') };
  const attached = result.hosts.filter(({ isAttached }) => isAttached);
  const past = await importPast(result, options, shadow);
  const lines = [
    describe(result, 'Nothing had to change.'),
    ...attached.map(({ title }) => paint('green', `✓ ${title} is attached`)),
    ...result.hosts.flatMap(({ name, advice }) =>
      result.edits.some(({ host }) => host === name) ? advice : [],
    ),
    ...past.lines,
  ];
  return { data: { ...result, imported: past.imported }, text: () => lines.join('\n') };
};

/** With `--project` it is not offered, since a host's transcripts are those of every project. */
async function importPast(
  { hosts, project }: OutputOf<'attach'>,
  options: Options,
  shadow: Operations,
): Promise<{ imported: OutputOf<'import'>[]; lines: string[] }> {
  const paths = hosts.flatMap(({ transcripts }) => transcripts ?? []);
  const past = { imported: [] as OutputOf<'import'>[], lines: [] as string[] };
  if (paths.length === 0 || !(options.import ?? !project)) return past;
  const question = `Record the past sessions in ${paths.map(shortPath).join(', ')} too?`;
  if (!(options.import ?? (mayAsk(options) && (await confirm(question))))) {
    return { ...past, lines: [`To record past sessions too: shadow import ${paths.map(quote).join(' ')}`] };
  }
  for (const path of paths) {
    try {
      const imported = await shadow.import({ paths: [path] });
      past.imported.push(imported);
      past.lines.push(describeImport(imported));
    } catch (error) {
      // The hosts are attached by now, which one folder without transcripts must not hide.
      if (!(error instanceof ShadowError)) throw error;
      warn(`Not imported: ${oneLine(error.message, 500)}`);
    }
  }
  return past;
}

export const detach: Handler<Options> = async ({ args: hosts, options, shadow }) => {
  const project = options.project ? '.' : undefined;
  const result = await confirmed(options, (dryRun) => shadow.detach({ hosts, project, dryRun }));
  if (!result) return DECLINED;
  const isDone = !result.dryRun && result.edits.length > 0;
  const done = isDone ? [paint('green', '✓ Detached. What was recorded is still in the ledger.')] : [];
  return { data: result, text: () => [describe(result, 'Nothing is attached.'), ...done].join('\n') };
};

const mayAsk = ({ yes, json }: Options): boolean => !yes && !json && process.stdin.isTTY;

/** Undefined if the user declines. */
async function confirmed<Result extends Edits>(
  options: Options,
  run: (dryRun: boolean) => Promise<Result>,
): Promise<Result | undefined> {
  if (options.dryRun) return run(true);
  const preview = mayAsk(options) && (await run(true));
  const isDeclined =
    preview && preview.edits.length > 0 && (await confirm(`${describe(preview, '')}\nGo ahead?`)) === false;
  return isDeclined ? undefined : run(false);
}

const VERBS = { create: 'Created', edit: 'Edited', delete: 'Deleted' };

function describe({ edits, warnings, dryRun }: Edits, ifNone: string): string {
  const rows = edits.map(({ action, file, added, removed }) => [
    dryRun ? `Would ${action}` : VERBS[action],
    shortPath(file),
    [...summarise('+', added), ...summarise('-', removed)].join(', '),
  ]);
  const notes = warnings.map((warning) => paint('yellow', `! ${oneLine(warning, 500)}`));
  return [rows.length > 0 ? table(rows) : ifNone, ...notes].join('\n');
}

function summarise(sign: string, changes: Change[]): string[] {
  return [...new Set(changes.map(({ purpose }) => purpose))].map((purpose) => {
    const entries = changes.filter((change) => change.purpose === purpose && change.kind === 'entry').length;
    if (purpose === 'hooks' && entries > 0) return `${sign} ${count(entries, 'hook')}`;
    return `${sign} ${purpose === 'mcp' ? 'MCP server' : purpose}`;
  });
}
