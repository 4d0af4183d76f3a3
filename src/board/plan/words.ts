// POSIX quoting, without a shell: nothing is expanded.

const PIECE = /(\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\;&|<>()]+)|(.)/gs;

export type Split = { argv: string[] } | { operator: string } | { unclosed: string };

export function splitWords(command: string): Split {
  const argv: string[] = [];
  let word: string | undefined;
  for (const [, space, single, double, escaped, plain, stray] of command.matchAll(PIECE)) {
    if (stray) return `'"\\`.includes(stray) ? { unclosed: stray } : { operator: stray };
    if (space && word !== undefined) argv.push(word);
    word = space
      ? undefined
      : (word ?? '') + (single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? plain);
  }
  return { argv: word === undefined ? argv : [...argv, word] };
}

/** The first unquoted piece that a shell would have replaced. */
export function unexpandedIn(command: string): string | undefined {
  return Array.from(command.matchAll(PIECE), ([, , , , , plain]) => plain ?? '').find((plain) =>
    /^~|[*$]/.test(plain),
  );
}

/** The `NAME=VALUE` words before a program, as in `CI=1 npm test`, and the rest. */
export function splitVariables(argv: string[]): { variables: Record<string, string>; command: string[] } {
  const start = Math.max(
    0,
    argv.findIndex((word) => !/^\w+=/.test(word)),
  );
  const pairs = argv.slice(0, start).map((word) => word.split(/=(.*)/s));
  return { variables: Object.fromEntries(pairs), command: argv.slice(start) };
}

export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}
