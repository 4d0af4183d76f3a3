import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer, whole } from '../http/support.ts';

test('a server acknowledges no write once its ledger was lost and restored under it', async () => {
  const server = await startServer();
  const { user } = server;
  expect((await server.post('/api/evidence/events', whole('before'))).status).toBe(200);
  user.json('backup', 'copy.db');
  for (const ending of ['', '-wal', '-shm']) rmSync(join(user.home, `ledger.db${ending}`));
  user.json('restore', 'copy.db', '--yes');

  const answer = await server.post('/api/evidence/events', whole('after'));
  await server.stop();
  expect(answer).toMatchObject({ status: 503, json: { remediation: expect.stringContaining('restart') } });
  expect(user.json('sessions')).toMatchObject([{ id: 'before' }]);
  expect(user.json('verify').ok).toBe(true);
});
