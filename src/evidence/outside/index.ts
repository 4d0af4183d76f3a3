// Anchors from outside witnesses. The ASN.1 code is slow to load, so the verifier is handed this check.
import { sha256 } from '#crypto';
import { messageOf, ShadowError } from '../../error.ts';
import { asString, type JsonObject } from '../../json.ts';
import type { AnchorResult, OutsideCheck, Subject } from '../anchors.ts';
import { fromBase64Url } from '../encoding.ts';
import type { OutsideKey } from '../scheme.ts';
import { parseKey } from './algorithms.ts';
import { Certificate } from './asn1.ts';
import { findRoot, subjectOf } from './certificates.ts';
import { parseDer, pemBlocks } from './der.ts';
import { checkLogged, checkOwner, readEntry } from './rekor.ts';
import { readToken, signerOf } from './timestamp.ts';

/** Whom the reader trusts. Nothing in a bundle can add to them. */
export interface Roots {
  certificates: Certificate[];
  logKeys: OutsideKey[];
}

type Outcome = Omit<AnchorResult, 'kind'>;

export function readCertificates(pem: string, source: string): Certificate[] {
  return explained(source, "give the timestamp authority's root certificate, as PEM", () =>
    pemBlocks(pem, 'CERTIFICATE').map((der) => parseDer(der, Certificate, 'a certificate')),
  );
}

export function readLogKeys(pem: string, source: string): OutsideKey[] {
  return explained(source, "give the log's public key, as PEM", () =>
    pemBlocks(pem, 'PUBLIC KEY').map(parseKey),
  );
}

function explained<T>(source: string, hint: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new ShadowError('KEY_INVALID', `${source} cannot be used: ${messageOf(cause)}`, hint, { cause });
  }
}

/** With `structural`, an anchor need only name the evidence, which anyone can make one do. */
export function outsideCheck(roots: Roots | 'structural'): OutsideCheck {
  return (anchor, subject) =>
    anchor.kind === 'rekor' ? checkRekor(anchor, subject, roots) : checkTimestamp(anchor, subject, roots);
}

function checkTimestamp(anchor: JsonObject, subject: Subject, roots: Roots | 'structural'): Outcome {
  if (subject.batchRoot && anchor.batch_root !== subject.batchRoot)
    throw new Error('it names another bundle');
  const response = fromBase64Url(asString(anchor.anchor_ref) ?? '');
  if (!response?.length) throw new Error('its anchor_ref is missing or is not base64url');
  const token = readToken(response, subject.message);
  const time = token.info.genTime;
  const genTimeIso = time.toISOString().replace('.000Z', 'Z');
  if (roots === 'structural') return { ok: true, trustLevel: 'TIME_ANCHORED_STRUCTURAL', genTimeIso };

  const signer = signerOf(token, roots.certificates);
  const cmsSignerSubject = subjectOf(signer);
  if (roots.certificates.length === 0) {
    throw new Error(`you gave no certificate to trust for ${cmsSignerSubject}`);
  }
  const root = findRoot(signer, token.certificates, roots.certificates, time);
  return {
    ok: true,
    trustLevel: 'TIME_ANCHORED',
    anchoredAt: time.toISOString(),
    genTimeIso,
    cmsSignerSubject,
    caChainValidated: true,
    chainAnchorSubject: subjectOf(root),
  };
}

function checkRekor(anchor: JsonObject, subject: Subject, roots: Roots | 'structural'): Outcome {
  const entry = readEntry(anchor);
  // Other writers of v1 log the root itself as the digest.
  if (entry.digest !== sha256(subject.message) && entry.digest !== subject.batchRoot) {
    throw new Error('the entry is for other evidence');
  }
  const logIndex = typeof anchor.logIndex === 'number' ? anchor.logIndex : undefined;
  if (roots === 'structural') return { ok: true, trustLevel: 'LOG_ANCHORED_STRUCTURAL', logIndex };

  checkOwner(anchor, entry, subject.signers);
  const time = checkLogged(anchor, entry, roots.logKeys);
  const timed = time && { anchoredAt: time.toISOString(), integratedTime: time.getTime() / 1000 };
  return { ok: true, trustLevel: 'LOG_ANCHORED', logIndex, ...timed };
}
