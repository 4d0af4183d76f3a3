import type { Operations } from '../operations/index.ts';
import type { Outcome } from './command.ts';
import { oneLine } from './terminal.ts';

interface Filters {
  host?: string;
  project?: boolean;
  json?: boolean;
}

/** An empty answer. It names the filter that left no session, so that a slip does not look like an empty ledger. */
export async function noneFound(
  data: unknown,
  otherwise: string,
  filters: Filters,
  shadow: Operations,
): Promise<Outcome> {
  const text = (!filters.json && (await causeOf(filters, shadow))) || otherwise;
  return { data, text: () => text };
}

async function causeOf({ host, project }: Filters, shadow: Operations): Promise<string | undefined> {
  const lacks = async (filter: { host?: string; projectDir?: string }): Promise<boolean> =>
    (await shadow.sessions({ ...filter, limit: 1 })).length === 0;
  if (await lacks({})) return 'No sessions yet. Run `shadow attach`, or `shadow import PATH` for past ones.';
  if (host && (await lacks({ host }))) {
    const hosts = new Set((await shadow.sessions({})).map((session) => session.host));
    return oneLine(
      `No session is from the host "${host}". Those recorded are: ${[...hosts].join(', ')}`,
      400,
    );
  }
  const isElsewhere = project && (await lacks({ host, projectDir: process.cwd() }));
  return isElsewhere
    ? 'No such session is in this project. Leave out --project to see the others.'
    : undefined;
}
