// Samples are kept as archives, since they hold databases and a Git repository.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { scratch } from '../support/needs.ts';

const today = process.env.SHADOW_TEST_KEEP_SAMPLES ?? scratch();

export const storedOf = (kind) =>
  readdirSync(import.meta.dirname).filter((name) => new RegExp(`^${kind}-\\d+\\.tar\\.gz$`).test(name));

/** Those that releases made, and then the one that `pack` makes in this run. */
export const samplesOf = (kind) => [...storedOf(kind), `${kind}-today.tar.gz`];

export function pack(folder, kind) {
  const tar = execFileSync('tar', ['-cf', '-', '-C', folder, '.'], { maxBuffer: 2 ** 26 });
  writeFileSync(join(today, `${kind}-today.tar.gz`), gzipSync(tar));
}

export function unpack(name, folder) {
  const input = gunzipSync(readFileSync(join(name.includes('today') ? today : import.meta.dirname, name)));
  execFileSync('tar', ['-xf', '-', '--no-same-owner', '-C', folder], { input });
}
