import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { EVIDENCE_CLOSE, EVIDENCE_OPEN, escapeForReport, fingerprint } from '../../../src/evidence/index.ts';
import { describeWithData, testData } from '../../support/needs.ts';
import { bundleOf, newKey, SESSION } from '../../web/bundles.ts';
import {
  choose,
  describeWithBrowser,
  launchBrowser,
  openPage,
  usePage,
  verdictOn,
  verifyInBrowser,
} from '../../web/support.ts';

const key = newKey();
const bundle = bundleOf(SESSION, key);

function edited(edit) {
  const copy = structuredClone(bundle);
  edit(copy);
  return copy;
}

/** Says whether the page kept the browser from opening the files itself. */
function drop(page, files) {
  return page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(contents)) dataTransfer.items.add(new File([text], name));
    return !document.body.dispatchEvent(
      new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, files);
}

describeWithBrowser('the verdict of verify.html', () => {
  const suite = usePage();
  const reportOf = (evidence) =>
    suite.html.replace(
      '<!--evidence-->',
      () => EVIDENCE_OPEN + escapeForReport(JSON.stringify(evidence)) + EVIDENCE_CLOSE,
    );

  test('is amber with the fingerprint until the reader gives the key, and green only for that key', async () => {
    const { page, ...unknown } = await suite.check(bundle);
    expect(unknown).toMatchObject({ verdict: 'unknown-signer', tone: 'amber', reason: 'public_key_missing' });
    expect(unknown.text).toContain(fingerprint(key.signer.publicKey));
    expect(unknown.text).toContain('Not proven');

    await choose(page, 'Choose a key', suite.save('key.pem', key.pem));
    const known = await verdictOn(page);
    expect(known).toMatchObject({ verdict: 'verified', tone: 'green', reason: undefined });
    expect(known.text).toMatch(/Complete: 16 events.*unchanged for 16 events.*own log, shadow\/test-log/s);
    expect(known.text).not.toContain('Not proven');

    await choose(page, 'Choose a key', suite.save('other.pem', newKey().pem));
    expect(await verdictOn(page)).toMatchObject({
      verdict: 'failed',
      tone: 'red',
      reason: 'signature_verification_failed',
    });
  });

  test('is red at the changed event, which the timeline marks and does not present as proven', async () => {
    const changed = edited(({ payloads }) => payloads.splice(4, 1, payloads[4].replace('FAIL', 'PASS')));
    const { page, text, ...result } = await suite.check(changed, key.pem);
    expect(result).toEqual({ verdict: 'failed', tone: 'red', reason: 'payload_mismatch', failedSeq: 4 });
    expect(text).toMatch(/payload of event 4 was changed.*payload_mismatch.*Not proven/s);
    expect(text).not.toMatch(/What was checked|proves/);

    await page.getByRole('button', { name: 'Show event 4' }).click();
    expect(await page.locator('.step[data-mark=red]:focus').innerText()).toContain('PASS total.test.js');
  });

  test('is amber for content removed after signing, but green for content that the signer left out', async () => {
    const removed = await suite.check(
      edited(({ payloads }) => payloads.fill(null, 1, 3)),
      key.pem,
    );
    expect(removed).toMatchObject({ verdict: 'verified', tone: 'amber', reason: 'removed_after_signing' });
    expect(removed.text).toContain('Removed after signing for 2');

    const omitted = await suite.check(bundleOf(SESSION, key, { omitPayloads: true, partial: true }), key.pem);
    expect(omitted).toMatchObject({ verdict: 'verified', tone: 'green' });
    expect(omitted.text).toMatch(/Partial: 16 events.*Left out for 15.*Unknown/s);
  });

  test('stands when the proof of log inclusion fails, and says that it failed', async () => {
    const { verdict, text } = await suite.check(
      edited(({ external_anchors: [anchor] }) => anchor.leaf_index--),
      key.pem,
    );
    expect(verdict).toBe('verified');
    expect(text).toContain('Not confirmed');
    expect(text).not.toContain('own log');
  });

  test('follows from files dropped together, but never covers two records', async () => {
    const page = await suite.open();
    const json = JSON.stringify(bundle);
    expect(await drop(page, { first: key.pem, second: json })).toBe(true);
    expect((await verdictOn(page)).verdict).toBe('verified');

    await drop(page, { 'a.json': json, 'b.json': json });
    await page.getByText('Give one record at a time').waitFor();
    expect((await verdictOn(page)).verdict).toBe('failed');
  });

  test('can be reached by keyboard, with a pasted key', async () => {
    const page = await suite.open();
    const chooser = page.waitForEvent('filechooser');
    await page.getByLabel('Choose a record').waitFor();
    for (const press of ['Tab', 'Enter']) await page.keyboard.press(press);
    await (await chooser).setFiles(suite.save('bundle.json', bundle));
    expect((await verdictOn(page)).verdict).toBe('unknown-signer');

    for (const press of ['Tab', 'Tab', 'Enter', 'Tab']) await page.keyboard.press(press);
    await page.keyboard.insertText(key.pem.replaceAll('\n', ' '));
    await page.getByText('Pasted key').waitFor();
    expect((await verdictOn(page)).verdict).toBe('verified');
  });

  test('names the cause of a wrong file, and drops the verdict on the file before', async () => {
    const { page } = await suite.check(bundle, key.pem);
    await choose(page, 'Choose a key', suite.save('private.pem', key.privatePem));
    expect(await page.getByRole('alert').innerText()).toContain('this is a private key');
    expect((await verdictOn(page)).verdict).toBe('unknown-signer');

    for (const [content, cause] of [
      ['', 'is empty'],
      ['Dear auditor', 'not valid JSON'],
      [JSON.stringify(bundle).slice(0, 900), 'ends before'],
      ['[1]', 'not a bundle'],
      [suite.html, 'holds no whole Shadow bundle'],
    ]) {
      await choose(page, 'Choose a record', suite.save('wrong', content));
      const { verdict, text } = await verdictOn(page);
      expect(verdict).toBe('failed');
      expect(text).toContain(cause);
      expect(text).not.toContain('Invoice totals');
    }
  });

  test('of a report is amber on its session, and green with the key', async () => {
    expect(suite.html.split('<!--evidence-->')).toHaveLength(2);
    const prompt = '</script><!-- $& <script> naïve 🙂';
    const report = suite.save('report.html', reportOf(bundleOf([['prompt', 'user', { text: prompt }]], key)));
    const alone = await verdictOn(await suite.open(report));
    expect(alone.verdict).toBe('unknown-signer');
    expect(alone.text).toContain(prompt);
    expect((await verifyInBrowser(report, undefined, suite.save('key.pem', key.pem))).verdict).toBe(
      'verified',
    );
  });

  test('on a report rests on the evidence inside, and runs none of the report', async () => {
    const withScript = (html) => html.replace('<body>', '<body><script>document.title = "ran"</script>');
    const { page, verdict } = await suite.check(withScript(reportOf(bundle)), key.pem);
    expect(verdict).toBe('verified');
    expect(await page.title()).not.toBe('ran');

    const changed = await suite.check(reportOf(bundle).replace('a cent short', 'a cent over'), key.pem);
    expect(changed).toMatchObject({ verdict: 'failed', reason: 'payload_mismatch', failedSeq: 1 });
  });

  test('comes from a page whose policy lets no request out', async () => {
    const requests = [];
    const server = createServer((request, response) => response.end(String(requests.push(request.url))));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const browser = await launchBrowser();
    async function requestFrom(html) {
      const { page } = await openPage(browser, suite.save('page.html', html));
      await page.evaluate((url) => {
        const image = Object.assign(new Image(), { src: `${url}/image` });
        return Promise.allSettled([fetch(`${url}/fetch`, { mode: 'no-cors' }), image.decode()]);
      }, `http://127.0.0.1:${server.address().port}`);
      return requests.toSorted();
    }
    try {
      expect(await requestFrom(suite.html)).toEqual([]);
      expect(await requestFrom(suite.html.replace('Content-Security-Policy', 'none'))).toEqual([
        '/fetch',
        '/image',
      ]);
    } finally {
      await browser.close();
      server.close();
    }
  });

  describeWithData('on the reference bundles', () => {
    const data = (name) => testData('evidence', 'evidence-bundles', name);

    test('is the expected one for each', async () => {
      const cases = Object.values(JSON.parse(readFileSync(data('expected.json'), 'utf8')).bundles);
      expect(cases.length).toBeGreaterThanOrEqual(50);
      const page = await suite.open();
      for (const { file, kind, public_key, reference } of cases) {
        await choose(page, 'Choose a key', data(public_key));
        await choose(page, 'Choose a record', data(file));
        const { verdict, reason, failedSeq, text } = await verdictOn(page);
        if (kind === 'unsigned-edit') {
          expect(text, file).toMatch(verdict === 'failed' ? 'Do not rely' : 'anyone could have changed them');
        } else {
          expect(verdict, file).toBe(kind === 'valid' || kind === 'anchor' ? 'verified' : 'failed');
        }
        if (kind === 'tampered')
          expect([reason, failedSeq ?? null], file).toEqual([reference.reason, reference.failedSeq]);
        if (file === 'unsigned-partial-as-complete.json')
          expect(text).toMatch(/unsigned end time.*Partial:/s);
      }
    });

    test('does not call a plain bundle intact without a key', async () => {
      const { verdict, text } = await suite.check(readFileSync(data('tampered-rechained.json'), 'utf8'));
      expect(verdict).toBe('unknown-signer');
      expect(text).toContain('Signature not checked');
    });
  });
});
