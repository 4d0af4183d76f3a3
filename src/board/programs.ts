// Whether the programs and scripts that proofs name are there. Only `lint` asks: writing one may be the task.
import { existsSync } from 'node:fs';
import { basename, delimiter, join, posix, resolve } from 'node:path';
import { tryGit } from '../git.ts';
import { argvOf, blocking, type Finding, type Plan, warning } from './plan/plan.ts';
import { splitVariables } from './plan/words.ts';

/** `folder` is where the proofs would run. */
export function checkPrograms({ rows }: Plan, folder: string): Finding[] {
  const path = (process.env.PATH ?? '').split(delimiter);
  const endings = ['', ...(process.env.PATHEXT?.split(';') ?? [])];
  const onPath = new Map<string, boolean>();
  let committed: Set<string> | undefined;

  return rows.flatMap(({ proof, line }) => {
    const [program, script] = splitVariables(argvOf(proof) ?? []).command;
    if (!program) return [];
    if (program.includes('/')) {
      if (!existsSync(resolve(folder, program)))
        return blocking(line, 'PROOF-ARGV0', `there is no ${program}`);
    } else {
      if (!onPath.has(program))
        onPath.set(
          program,
          path.some((at) => endings.some((ending) => existsSync(join(at, program + ending)))),
        );
      if (!onPath.get(program)) return warning(line, 'PROOF-ARGV0', `${program} is not on PATH`);
    }
    if (!script || script.startsWith('-') || !/^(node|python[\d.]*)$/.test(basename(program))) return [];
    committed ??= new Set(
      tryGit(folder, ['ls-tree', '-r', '-z', 'HEAD'])
        ?.split('\0')
        .flatMap((entry) => /^100\d+ \S+ \S+\t(.*)/s.exec(entry)?.[1] ?? []),
    );
    return committed.has(posix.normalize(script))
      ? []
      : blocking(line, 'PROOF-SCRIPT', `${script} is not a committed file`);
  });
}
