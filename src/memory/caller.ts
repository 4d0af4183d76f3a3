/** Who is calling. The way in decides this, and nothing in a request can change `id` or `isPerson`. */
export interface Caller {
  /** `user`, `shell`, `library`, `mcp` or `token:ID`. */
  id: string;
  /** What its lessons are signed with: a host's name or a token's. */
  name: string;
  /** At a terminal or the dashboard. */
  isPerson?: boolean;
  /** The recorded session that the call comes from. */
  session?: string;
}

export const PERSON: Caller = { id: 'user', name: 'user', isPerson: true };

export const isToken = ({ id }: Caller): boolean => id.startsWith('token:');

/** Not a person or a script: what it is shown counts as used, and as an echo if it saves the same. */
export const isAgent = (caller: Caller): boolean =>
  caller.session !== undefined || caller.id === 'mcp' || isToken(caller);

/** One spelling for each agent, so that "Codex" does not corroborate "codex". */
export function agentName(given: string): string {
  const name = given
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+(?:[._@/][\p{L}\p{N}]+)*/gu);
  return name?.join('-').slice(0, 64).toWellFormed() ?? 'unknown';
}
