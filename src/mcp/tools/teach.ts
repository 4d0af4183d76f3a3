// One tool for each agent that is gated when the server starts. Each call checks the receipt again.
import * as z from 'zod/mini';
import { DetailedError } from '../../error.ts';
import type { Context } from '../../operations/context.ts';
import { listAgents, uploads } from '../../teach/gate/agents.ts';
import { quoted } from '../result.ts';
import { type Tools, tool } from '../tool.ts';

const NEXT = {
  escalated: 'nothing was submitted; tell the user',
  uncertain: 'it may have been submitted, so do not call it again; ask the user to look on the site',
};

export async function teachTools(context: Context): Promise<Tools> {
  const tools: Tools = {};
  for (const { name, state, agent } of listAgents(await context.open())) {
    if (state !== 'gated' || !agent || uploads(agent)) continue;
    const parameters = Object.entries(agent.parameters).map(([parameter, { example }]) => [
      parameter,
      z.string().check(z.describe(`Such as: ${example.slice(0, 100)}`)),
    ]);
    const description = `In a browser, at ${new URL(agent.url).host}: ${agent.goal}`;
    tools[`teach_${name}`] = tool(
      'writes',
      description,
      Object.fromEntries(parameters),
      async (values, shadow) => {
        const result = await shadow.teachCall({ name, values: values as Record<string, string> });
        if (result.status === 'done' || result.status === 'stopped') return quoted(result);
        throw new DetailedError('REFUSED', `${name} stopped at step ${result.step}`, NEXT[result.status], {
          ...quoted(result),
        });
      },
    );
  }
  return tools;
}
