import { serveMcp } from '../mcp/server.ts';
import { loadTools } from '../mcp/tools/index.ts';
import type { Handler } from './command.ts';

export const mcp: Handler<{ tools?: string }> = async ({ options, context }) => {
  await serveMcp(await loadTools(options.tools, context), context);
  // Stdout belongs to the protocol, so nothing is printed, with or without --json.
  return { data: undefined, text: () => '' };
};
