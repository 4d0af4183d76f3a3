import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newProject, planOf } from '../../board/support.ts';
import { newKey } from '../../web/bundles.ts';
import { choose, describeWithBrowser, usePage } from '../../web/support.ts';

describeWithBrowser('a receipt in verify.html', () => {
  const suite = usePage();

  test('is green only for its own key, unchanged and not revoked, and its words stay text', async () => {
    const project = newProject(planOf('- [pending] `<img src=x>` is escaped ~a001 | proof: cmd node -e 0'));
    const { commit } = (await project.finish('a001')).receipt;
    const envelope = JSON.parse(project.read('PLAN.receipts/a001.json'));
    const { pem, fingerprint } = await project.shadow.showKey();
    const changed = { ...envelope, payload: btoa(atob(envelope.payload).replace('node -e 0', 'npm test')) };

    const unknown = await suite.check(envelope);
    expect(unknown).toMatchObject({ verdict: 'unknown-signer', text: expect.stringContaining(fingerprint) });
    for (const [file, key] of [
      [changed, pem],
      [envelope, newKey().pem],
    ]) {
      const { verdict, reason, text } = await suite.check(file, key);
      expect([verdict, reason, text.includes(commit)]).toEqual([
        'failed',
        'signature_verification_failed',
        false,
      ]);
    }

    const { page, verdict, text } = await suite.check(envelope, pem);
    expect(verdict).toBe('verified');
    expect(text).toMatch(new RegExp(`~a001 <img src=x> is escaped.*cmd node -e 0.*${commit}`, 's'));
    const { path } = await project.shadow.revokeKey({ output: join(project.user.folder, 'revoked.json') });
    await choose(page, 'Add a revocation', path);
    await page.locator('[data-reason=key_revoked]').waitFor();
  });
});
