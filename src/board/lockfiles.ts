// The install that a folder's lockfiles call for.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** By language, and in each the first whose file is there. Cargo and Go fetch what they need by themselves. */
const FROZEN_INSTALLS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    '.yarnrc.yml': 'yarn install --immutable',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'package-lock.json': 'npm ci --no-audit --no-fund',
    'npm-shrinkwrap.json': 'npm ci --no-audit --no-fund',
  },
  {
    'uv.lock': 'uv sync --frozen',
    'poetry.lock': 'poetry install --no-interaction',
    'Pipfile.lock': 'pipenv sync --dev',
  },
  { 'Gemfile.lock': 'bundle install' },
  { 'composer.lock': 'composer install --no-interaction' },
];

/** Empty if there is none. */
export function installIn(folder: string): string {
  return FROZEN_INSTALLS.flatMap(
    (installs) => Object.entries(installs).find(([file]) => existsSync(join(folder, file)))?.[1] ?? [],
  ).join(' && ');
}
