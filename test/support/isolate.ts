// Runs before every test file.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { isolateIn } from './environment.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'shadow-test-')));
isolateIn(root);

fc.configureGlobal({ seed: 20270102 });
afterAll(() => rmSync(root, { recursive: true, force: true }));
