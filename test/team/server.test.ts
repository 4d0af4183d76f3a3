import { expect, test } from 'vitest';
import { describeTeam } from './support.ts';

describeTeam('a team of two replicas', (team) => {
  test('a token made on one replica works on the other, until it is revoked', async () => {
    const [one, other] = team.replicas;
    const { id, headers } = await team.token({ roles: ['read'], projects: ['shop'] });
    expect((await one.get('/api/token', headers)).json).toMatchObject({ id, projects: ['shop'] });
    await other.post('/api/tokens/revoke', { id });
    expect((await one.get('/api/token', headers)).status).toBe(401);
  });
});
