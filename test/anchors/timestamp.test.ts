import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SignedData } from '@peculiar/asn1-cms';
import { AsnConvert } from '@peculiar/asn1-schema';
import { TimeStampResp } from '@peculiar/asn1-tsp';
import { beforeAll, expect, test } from 'vitest';
import { findRoot } from '../../src/evidence/outside/certificates.ts';
import { readCertificates } from '../../src/evidence/outside/index.ts';
import { sealAndAnchor, sealedBundle, verifyBundle } from '../../src/index.ts';
import { publicKey, variedBundle, variedSession } from '../library/support.ts';
import { scratch } from '../support/needs.ts';
import { CA, certify, describeWithOpenSsl, listen, newAuthority, STAMPING } from './authority.ts';

const bundle = variedBundle();
const check = (anchor, trusted, checkAnchors = 'full') =>
  verifyBundle(
    { ...bundle, external_anchors: [anchor] },
    { publicKey, checkAnchors, caTrustStorePem: trusted.map(({ pem }) => pem) },
  );

function expectRefused(result, cause) {
  expect(result).toMatchObject({
    ok: true,
    trustLevel: 'SELF_SIGNED',
    anchors: [{ ok: false, reason: expect.stringMatching(cause) }],
  });
  expect(result.anchoredAt).toBeUndefined();
}

describeWithOpenSsl('a timestamp from OpenSSL', () => {
  let authority: ReturnType<typeof newAuthority>;
  let root: ReturnType<typeof certify>;
  beforeAll(() => {
    authority = newAuthority();
    root = authority.root;
  });

  test.each([
    ['rsa', 'sha256'],
    ['P-384', 'sha384'],
    ['P-521', 'sha512'],
  ])('signed with %s and %s raises the level, and gives its time', (key, digest) => {
    const other = newAuthority({ root, digest, signer: certify('Other', STAMPING, { issuer: root, key }) });
    const result = check(other.anchorFor(bundle), [root]);
    expect(result).toMatchObject({
      trustLevel: 'TIME_ANCHORED',
      anchors: [{ cmsSignerSubject: 'CN=Other', chainAnchorSubject: 'CN=Root', covers: 'bundle' }],
    });
    expect(Math.abs(Date.parse(result.anchoredAt) - Date.now())).toBeLessThan(60_000);
  });

  test('counts only against a root that the reader gave, even if it brings its own', () => {
    const anchor = newAuthority({ root, chain: [root] }).anchorFor(bundle);
    expectRefused(check(anchor, []), /no certificate to trust/);
    expectRefused(check(anchor, [certify('Root', CA)]), /does not lead to a certificate that you trust/);
    const structural = check(anchor, [root], 'structural');
    expect([structural.trustLevel, structural.anchoredAt]).toEqual(['TIME_ANCHORED_STRUCTURAL', undefined]);
    expect(check(anchor, [root], false)).toMatchObject({ trustLevel: 'SELF_SIGNED', anchors: [] });
  });

  test('finds its signer wherever that stands, and follows an intermediate to the root', () => {
    const middle = certify('Middle', CA, { issuer: root, key: 'rsa' });
    const flags = ['-sigopt', 'rsa_padding_mode:pss', '-sigopt', 'rsa_pss_saltlen:32'];
    const signer = certify('Leaf', STAMPING, { issuer: middle, flags });
    const anchor = newAuthority({ signer, root, chain: [middle] }).anchorFor(bundle);
    const response = AsnConvert.parse(Buffer.from(anchor.anchor_ref, 'base64url'), TimeStampResp);
    const signed = AsnConvert.parse(response.timeStampToken.content, SignedData);
    signed.certificates.reverse();
    response.timeStampToken.content = AsnConvert.serialize(signed);
    const reordered = Buffer.from(AsnConvert.serialize(response)).toString('base64url');
    expect(reordered).not.toBe(anchor.anchor_ref);
    for (const anchor_ref of [anchor.anchor_ref, reordered]) {
      expect(check({ ...anchor, anchor_ref }, [root]).trustLevel).toBe('TIME_ANCHORED');
    }
  });

  test("without a certificate inside, needs the authority's from the reader", () => {
    const anchor = authority.anchorFor(bundle, []);
    expectRefused(check(anchor, [root]), /neither in the timestamp/);
    expect(check(anchor, [root, authority.signer]).trustLevel).toBe('TIME_ANCHORED');
  });

  test('is refused if an issuer is no CA, a certificate had expired or the key is weak', () => {
    const plain = certify('Plain', 'basicConstraints=CA:false', { issuer: root });
    const under = (issuer, options) => {
      const signer = certify('Leaf', STAMPING, { issuer, ...options });
      return check(newAuthority({ root, signer, chain: [issuer] }).anchorFor(bundle), [root]);
    };
    expectRefused(under(plain), /CN=Plain may not certify/);
    expectRefused(under(root, { days: -1 }), /CN=Leaf was not valid at/);
    expectRefused(under(root, { key: 'rsa-1024' }), /2048 bits/);
  });

  test("a certificate is judged at the token's time, and by what it is for", () => {
    const parse = ({ pem }) => readCertificates(pem, 'test')[0];
    const lead =
      (signer, time = new Date(), offered = []) =>
      () =>
        findRoot(parse(signer), offered.map(parse), [parse(root)], time);
    expect(lead(authority.signer)).not.toThrow();
    expect(lead(authority.signer, new Date(0))).toThrow(/not valid at 1970/);
    const web = certify('Web', 'extendedKeyUsage=serverAuth', { issuer: root });
    expect(lead(web, new Date())).toThrow(/not certified for timestamping/);
    const last = certify('Last', 'basicConstraints=critical,CA:true,pathlen:0', { issuer: root });
    const extra = certify('Extra', CA, { issuer: last });
    const leaf = certify('Leaf', STAMPING, { issuer: extra });
    expect(lead(leaf, new Date(), [last, extra])).toThrow(/CN=Last may not certify/);
  });

  test('of another bundle is refused, whatever root it names', () => {
    const anchor = authority.anchorFor(variedBundle());
    expectRefused(check(anchor, [root]), /another bundle/);
    expectRefused(check({ ...anchor, batch_root: bundle.batch_root }, [root]), /other evidence/);
  });

  test('cut short is refused with a cause, and no changed byte changes its time', () => {
    const anchor = authority.anchorFor(bundle);
    const token = Buffer.from(anchor.anchor_ref, 'base64url');
    const withToken = (bytes) => check({ ...anchor, anchor_ref: bytes.toString('base64url') }, [root]);
    const { anchoredAt } = withToken(token);
    const time = token.indexOf(anchoredAt.slice(0, 10).replaceAll('-', ''));
    expectRefused(withToken(Buffer.from(token).fill('1', time, time + 1)), /changed after it was signed/);
    expectRefused(
      withToken(Buffer.from(token).fill(token.at(-1) ^ 1, token.length - 1)),
      /signature does not match/,
    );
    for (let at = 1; at < token.length; at += 11) {
      expectRefused(withToken(token.subarray(0, at)), /malformed/);
      const result = withToken(Buffer.from(token).fill(token[at] ^ 4, at, at + 1));
      expect(result.anchors[0].reason ? anchoredAt : result.anchoredAt).toBe(anchoredAt);
    }
  });

  test('sealAndAnchor sends one hash, and OpenSSL accepts what it stores', async () => {
    const { url, requests } = await authority.serve();
    const sealed = await sealAndAnchor(variedSession(), { tsa: { url, hashAlgorithm: 'sha512' } });
    expect(
      verifyBundle(sealed, { publicKey, checkAnchors: 'full', caTrustStorePem: [root.pem] }).trustLevel,
    ).toBe('TIME_ANCHORED');
    expect(requests.map(({ body }) => body.length)).toEqual([102]);

    const cwd = scratch();
    writeFileSync(join(cwd, 'root'), Buffer.from(sealed.batch_root, 'hex'));
    writeFileSync(join(cwd, 'token'), Buffer.from(sealed.external_anchors[0].anchor_ref, 'base64url'));
    const args = ['ts', '-verify', '-data', 'root', '-in', 'token', '-CAfile', root.path];
    expect(execFileSync('openssl', args, { cwd, stdio: 'pipe', encoding: 'utf8' })).toContain(
      'Verification: OK',
    );
  });

  test.each([
    ['an error', () => [503, 'try later'], /HTTP 503 try later/],
    ['a page', () => [200, '<html>'], /malformed/],
    ['a redirect', () => [307, '', { location: '/elsewhere' }], /redirects/],
    ['too much', () => [200, Buffer.alloc(200_000)], /over 128 KB/],
    ['nothing', () => undefined, /no answer within 1 s/],
    ['a refusal', () => [200, authority.reply(authority.queryFor('x', []).subarray(1))], /authority refused/],
    [
      'an old token',
      (session) => [200, Buffer.from(authority.anchorFor(sealedBundle(session)).anchor_ref, 'base64url')],
      /nonce/,
    ],
  ])('an authority that answers with %s costs no evidence', async (name, answer, cause) => {
    const timeoutMs = name === 'nothing' ? 1000 : 30_000;
    const session = variedSession();
    const { url, requests } = await listen(() => answer(session));
    const error = await sealAndAnchor(session, { tsa: { url, timeoutMs } }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'ANCHOR_FAILED', message: expect.stringMatching(cause) });
    expect(verifyBundle(error.details.bundle, { publicKey }).ok).toBe(true);
    await expect.poll(() => requests).toHaveLength(1);
  });

  test('with best effort, a failure is listed beside the anchors that were got', async () => {
    const [tsa, rekor] = [await authority.serve(), await listen(() => [500])];
    const requestAnchor = (batch_root) => [{ kind: 'notary', batch_root }];
    const options = { tsa: tsa.url, rekor: rekor.url, requestAnchor, bestEffortAnchors: true };
    const sealed = await sealAndAnchor(variedSession(), options);
    expect(sealed.external_anchors.map(({ kind }) => kind)).toEqual(['rfc3161-tsa', 'notary']);
    expect(sealed.anchor_errors).toEqual([{ anchor: 'rekor', reason: `${rekor.url}: it answered HTTP 500` }]);
    expect(verifyBundle(sealed, { publicKey }).ok).toBe(true);
  });

  test('bad options leave the session open, and there is no default address', async () => {
    const session = variedSession();
    for (const options of [{ tsa: 'tsa.example' }, { rekor: { publicKeyPem: publicKey } }]) {
      await expect(sealAndAnchor(session, options)).rejects.toThrow(/not an http or https address/);
    }
    expect(session.sealed).toBe(false);
  });
});
