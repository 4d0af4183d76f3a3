import { expect, test } from 'vitest';
import { compareVersions } from '../src/order.ts';

test('versions are ordered by their numbers, not their digits', () => {
  const rising = ['3.9.9', '3.51.2', '3.51.3', '3.51.10', '3.100.0', '24', '24.0.0'];
  expect(rising.toReversed().sort(compareVersions)).toEqual(rising);
  expect(compareVersions('3.51.3', '3.51.3')).toBe(0);
});
