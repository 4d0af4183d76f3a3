import { expect, test } from 'vitest';
import { cosign, formatVerifierKey, splitNote, witnessKey } from '../../../src/evidence/note.ts';
import { toPem } from '../../../src/evidence/public-key.ts';
import { sealAndAnchor, sealSession } from '../../../src/index.ts';
import { keepCosignature } from '../../../src/ledger/anchoring/kept-cosignatures.ts';
import { newPrivateKey, signerFrom } from '../../../src/ledger/keys/signer.ts';
import { CA, certify, newAuthority, STAMPING } from '../../anchors/authority.ts';
import { startRekor } from '../../anchors/rekor-stand-in.ts';
import { arrayStore, publicKey, variedSession } from '../../library/support.ts';
import { scratch } from '../../support/needs.ts';
import { exported, machineAt, tipOf } from '../../sync/support.ts';
import { choose, describeWithBrowser, usePage } from '../../web/support.ts';

describeWithBrowser('the trust ladder', () => {
  const suite = usePage();
  const reaches = (page, level) => page.locator(`.ladder[data-level=${level}]`).waitFor();
  const states = (page) => page.locator('.ladder .label').allTextContents();

  test('rises only with the roots that the reader chooses, and falls when they are forgotten', async () => {
    const root = certify('Root', CA);
    const authority = newAuthority({
      root,
      signer: certify('Stamper', STAMPING, { issuer: root, key: 'rsa' }),
    });
    const [tsa, rekor] = [await authority.serve(), await startRekor(1)];
    const bundle = await sealAndAnchor(variedSession(), { tsa: tsa.url, rekor: rekor.url });
    const { page } = await suite.check(bundle, publicKey);
    expect(await states(page)).toEqual(['Reached', 'Not confirmed', 'Not confirmed']);

    await page.getByLabel('Choose a record').setInputFiles(root.path);
    await page.getByText('To trust this certificate').waitFor();
    await reaches(page, 'SELF_SIGNED');
    const trust = (path) => page.getByLabel('Trust a witness').setInputFiles(path);
    await trust(suite.save('notes.pem', 'not a certificate'));
    await page.getByText('no whole PEM certificate').waitFor();
    await trust(root.path);
    await reaches(page, 'TIME_ANCHORED');
    await trust(suite.save('log.pem', rekor.pem));
    await reaches(page, 'LOG_ANCHORED');
    expect(await states(page)).toEqual(['Reached', 'Reached', 'Reached']);
    expect(await page.locator('main').innerText()).toMatch(/timestamped at .* by CN=Stamper/);

    await page.getByRole('button', { name: 'Forget them' }).click();
    await reaches(page, 'SELF_SIGNED');
  });

  test('a cosignature is confirmed by the key of its witness, and by no namesake', async () => {
    const { ledger, record } = machineAt(scratch());
    record('cosigned', ['Fix the rounding.']);
    const { note } = tipOf(ledger);
    const [witness, namesake] = [0, 1].map(() => signerFrom(newPrivateKey()));
    const keyOf = ({ publicKey: key }) => witnessKey('witness.example', key);
    keepCosignature(
      ledger,
      note,
      cosign(splitNote(note).text, 'witness.example', witness, 1_800_000_000),
      keyOf(witness),
    );
    const { page } = await suite.check(exported(ledger, 'cosigned'), toPem(ledger.signer.publicKey));
    const trust = async (name, signer) => {
      await page
        .getByLabel('Trust a witness')
        .setInputFiles(suite.save(name, `${formatVerifierKey(keyOf(signer))}\r\n`));
      await page.getByText(name).waitFor();
    };
    await trust('namesake.txt', namesake);
    await reaches(page, 'SELF_SIGNED');
    expect(await states(page)).toEqual(['Reached', 'Not confirmed', 'Not offered']);
    await trust('witness.txt', witness);
    await reaches(page, 'TIME_ANCHORED');
    await page.getByText('cosigned at 2027-01-15T08:00:00.000Z by the witness witness.example').waitFor();
  });

  test('a sealed store stands on the first rung, and an unsealed one on none', async () => {
    const store = arrayStore();
    const session = variedSession({ store });
    const unsealed = suite.save('unsealed.jsonl', store.lines.join('\n'));
    sealSession(session);
    const { page, verdict } = await suite.check(store.lines.join('\n'), publicKey);
    expect([verdict, await states(page)]).toEqual(['verified', ['Reached', 'Not offered', 'Not offered']]);
    await choose(page, 'Choose a record', unsealed);
    await page.getByText('It holds 4 whole events').waitFor();
    expect(await states(page)).toEqual([]);
  });
});
