import { expect, test } from 'vitest';
import { detailOf } from '../../src/record/detail.ts';

const blocks = [{ text: 'Prices are in cents.', type: 'text' }];

test.each([
  ['an MCP tool', blocks],
  ['a subagent', { agentId: 'a89d326a', content: blocks, status: 'completed' }],
  ['a search', { content: 'Prices are in cents.', mode: 'content' }],
  ['a write', { text: 'Prices are in cents.', type: 'create' }],
])("the result of %s is told in the tool's own words", (_, output) => {
  expect(detailOf({ type: 'tool_result', extensions: {}, data: { output } })).toBe('Prices are in cents.');
});

test('a search is told by its pattern', () => {
  const data = { input: { output_mode: 'content', path: '/home/dev/shop', pattern: 'total' } };
  expect(detailOf({ type: 'tool_call', extensions: { tool: 'Grep' }, data })).toBe('Grep total');
});
