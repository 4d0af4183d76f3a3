import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/shadow.ts';

/** The official client, connected to the built server until the test ends. `call` gives a result's JSON. */
export async function connect(
  user,
  { cli = CLI, cwd = user.folder, env = {}, args = [], options = {} } = {},
) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const server = { command: process.execPath, args: [cli, 'mcp', ...args], cwd };
  await client.connect(new StdioClientTransport({ ...server, env: { ...user.env, ...env } }));
  onTestFinished(() => client.close());

  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { ...JSON.parse(content[0].text), ...(isError && { isError }) };
  }
  return { client, call };
}
