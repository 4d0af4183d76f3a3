// Where a clone came from. A shallow clone lacks the first commit, so only its origin shows whose kin it is.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sha256 } from '#crypto';
import { ifWritable } from '../files.ts';

export function originUrl(gitFolder: string): string | undefined {
  const config = join(gitFolder, 'config');
  if (!existsSync(config)) return undefined;
  return /^\[remote "origin"\][^[]*?^\s*url = (.+)/m.exec(readFileSync(config, 'utf8'))?.[1];
}

/** As `host/path`, so that every way to spell it gives one name. */
export function originName(url: string, base: string): string {
  const [, host, path] = /^(?:[^@/]+@)?([^:/\\]{2,}):(?!\/\/)(.*)$/.exec(url) ?? [];
  const parsed = URL.parse(host ? `ssh://${host}/${path?.replace(/^\/+/, '')}` : url);
  const port = parsed?.port && !['22', '9418'].includes(parsed.port) ? `:${parsed.port}` : '';
  const name = parsed?.hostname
    ? parsed.hostname.toLowerCase() + port + parsed.pathname
    : resolve(base, url.replace(/^file:\/\//, ''));
  return name.replace(/\/+$/, '').replace(/\.git$/, '');
}

/** The project ids that this machine has seen in clones of one origin. Each is an empty file, so writers need no lock. */
export class Clones {
  readonly #folder: string;

  constructor(home: string, origin: string) {
    this.#folder = join(home, 'projects', `origin-${sha256(origin).slice(0, 32)}`);
  }

  ids(depth: Depth): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder).sort() : [];
    return names
      .filter((name) => name.startsWith(depth))
      .map((name) => `git:${name.slice(depth.length + 1)}`);
  }

  /** An id keeps the depth that it was first seen with, though its clone is later deepened or cut short. */
  note(id: string, depth: Depth): void {
    if (this.ids('whole').includes(id) || this.ids('shallow').includes(id)) return;
    ifWritable(() => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.#folder, id.replace('git:', `${depth}-`)), '');
    });
  }
}

export type Depth = 'whole' | 'shallow';
