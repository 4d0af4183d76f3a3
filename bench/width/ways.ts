// Makes a call through each way in. A failure throws, so that it is never timed.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Shadow } from '../../src/index.ts';
import { type Bench, runNode } from '../measure.ts';
import type { Call } from './work.ts';

export type Ways = { [Way in keyof Call]-?: (call: NonNullable<Call[Way]>) => unknown };

export async function throughEachWay<Result>(
  { dist }: Bench,
  cwd: string,
  work: (ways: Ways, shadow: Shadow) => Promise<Result>,
): Promise<Result> {
  const [cli, token] = [join(dist, 'cli.cjs'), randomUUID()];
  const before = process.cwd();
  process.chdir(cwd);
  const env = { ...process.env, SHADOW_TOKEN: token };
  const shadow: Shadow = await (await import(pathToFileURL(join(dist, 'index.js')).href)).openShadow();
  const server = spawn(process.execPath, [cli, 'serve', '--port', '0'], { cwd, env });
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const client = new Client({ name: 'bench', version: '1' });
  const args = [cli, 'mcp', '--tools', 'all'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  try {
    return await work(
      {
        // It must not stop this process, which also answers as the timestamp authority.
        cli: (words) => promisify(execFile)(process.execPath, [cli, ...words], { cwd, maxBuffer: 2 ** 28 }),
        hook: (payload) =>
          runNode([join(dist, 'hook.cjs'), 'claude-code'], { input: JSON.stringify(payload) }),
        library: ([name, input]) => shadow[name](input as never),
        async http([path, body]) {
          const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
          const response = await fetch(url + path, {
            method: body && 'POST',
            headers,
            body: JSON.stringify(body),
          });
          const answer = await response.text();
          if (!response.ok) throw new Error(`${path}: ${answer}`);
        },
        async mcp([name, input]) {
          const { isError, content } = await client.callTool({ name, arguments: { ...input } });
          if (isError) throw new Error(`${name}: ${JSON.stringify(content)}`);
        },
      },
      shadow,
    );
  } finally {
    process.chdir(before);
    server.kill();
    await Promise.all([once(server, 'close'), client.close(), shadow.close()]);
  }
}
