import { expect, test } from 'vitest';
import { projectNames } from '../../web/dashboard/ui/words.ts';

test('projects of one name are told apart by the least of their paths', () => {
  const folders = [
    '/home/dev/api',
    '/home/dev/work/shop',
    '/home/dev/a/src/shop',
    'C:\\b\\src\\shop',
    '/shop',
  ];
  expect(projectNames(folders)).toEqual(['api', 'shop (work)', 'shop (a/src)', 'shop (b/src)', 'shop']);
});
