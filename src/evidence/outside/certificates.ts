// Whether a timestamp authority's certificate leads to one that the reader trusts (RFC 5280, section 6).
import { toHex } from '../encoding.ts';
import { isSignedWith, keyOf } from './algorithms.ts';
import {
  AsnConvert,
  BasicConstraints,
  type Certificate,
  ExtendedKeyUsage,
  id_ce_basicConstraints,
  id_ce_certificatePolicies,
  id_ce_extKeyUsage,
  id_ce_keyUsage,
  id_ce_subjectAltName,
  id_kp_timeStamping,
  KeyUsage,
  type Name,
} from './asn1.ts';
import { parseDer } from './der.ts';

const ANY_PURPOSE = '2.5.29.37.0';
const UNDERSTOOD = [
  id_ce_basicConstraints,
  id_ce_certificatePolicies,
  id_ce_extKeyUsage,
  id_ce_keyUsage,
  id_ce_subjectAltName,
];
const ATTRIBUTES: Record<string, string> = {
  '2.5.4.3': 'CN',
  '2.5.4.6': 'C',
  '2.5.4.7': 'L',
  '2.5.4.8': 'ST',
  '2.5.4.10': 'O',
  '2.5.4.11': 'OU',
};

export function spellName(name: Name): string {
  return Array.from(name, (part) =>
    Array.from(part, ({ type, value }) => `${ATTRIBUTES[type] ?? type}=${value}`).join('+'),
  ).join(', ');
}

export function subjectOf(certificate: Certificate): string {
  return spellName(certificate.tbsCertificate.subject);
}

export function extensionOf<T>(certificate: Certificate, id: string, type: new () => T): T | undefined {
  const found = certificate.tbsCertificate.extensions?.find(({ extnID }) => extnID === id);
  return found && parseDer(found.extnValue, type, `an extension of ${subjectOf(certificate)}`);
}

/**
 * The trusted certificate that `signer` leads to, with every link judged at `time`, so that a timestamp
 * outlives its authority's certificate. Revocation is not checked: that needs a network.
 */
export function findRoot(
  signer: Certificate,
  offered: Certificate[],
  trusted: Certificate[],
  time: Date,
): Certificate {
  let fault = faultAt(signer, time) ?? faultAsSigner(signer);
  if (fault) throw new Error(fault);

  const unused = new Set([...trusted, ...offered]);
  // Breadth first, so each certificate is met once, by its shortest path.
  const paths = [{ last: signer, intermediates: 0 }];
  for (const { last, intermediates } of paths) {
    const root = trusted.find((known) => signedPartOf(known) === signedPartOf(last));
    if (root) return root;
    const issuerName = spellName(last.tbsCertificate.issuer);
    for (const issuer of unused) {
      if (subjectOf(issuer) !== issuerName || !isIssuedBy(last, issuer)) continue;
      unused.delete(issuer);
      const found = faultAt(issuer, time) ?? faultAsIssuer(issuer, intermediates);
      if (found) fault ??= found;
      else paths.push({ last: issuer, intermediates: intermediates + 1 });
    }
  }
  throw new Error(fault ?? `${subjectOf(signer)} does not lead to a certificate that you trust`);
}

function signedBytesOf({ tbsCertificateRaw, tbsCertificate }: Certificate): Uint8Array {
  return new Uint8Array(tbsCertificateRaw ?? AsnConvert.serialize(tbsCertificate));
}

function signedPartOf(certificate: Certificate): string {
  return toHex(signedBytesOf(certificate));
}

function isIssuedBy(certificate: Certificate, issuer: Certificate): boolean {
  const key = keyOf(issuer.tbsCertificate.subjectPublicKeyInfo);
  const { tbsCertificate, signatureValue } = certificate;
  return isSignedWith(key, tbsCertificate.signature, signedBytesOf(certificate), signatureValue);
}

function faultAt(certificate: Certificate, time: Date): string | undefined {
  const { validity, extensions } = certificate.tbsCertificate;
  if (!(time >= validity.notBefore.getTime() && time <= validity.notAfter.getTime())) {
    return `${subjectOf(certificate)} was not valid at ${time.toISOString()}`;
  }
  const unknown = extensions?.find(({ critical, extnID }) => critical && !UNDERSTOOD.includes(extnID));
  return (
    unknown && `${subjectOf(certificate)} has the critical extension ${unknown.extnID}, which is not checked`
  );
}

function faultAsSigner(certificate: Certificate): string | undefined {
  const uses = extensionOf(certificate, id_ce_keyUsage, KeyUsage)?.toJSON() ?? ['digitalSignature'];
  const mayStamp =
    extensionOf(certificate, id_ce_extKeyUsage, ExtendedKeyUsage)?.includes(id_kp_timeStamping) &&
    (uses.includes('digitalSignature') || uses.includes('nonRepudiation'));
  return mayStamp ? undefined : `${subjectOf(certificate)} is not certified for timestamping`;
}

function faultAsIssuer(certificate: Certificate, intermediates: number): string | undefined {
  const constraints = extensionOf(certificate, id_ce_basicConstraints, BasicConstraints);
  const uses = extensionOf(certificate, id_ce_keyUsage, KeyUsage)?.toJSON() ?? ['keyCertSign'];
  const purposes = extensionOf(certificate, id_ce_extKeyUsage, ExtendedKeyUsage) ?? [ANY_PURPOSE];
  const mayIssue =
    constraints?.cA &&
    intermediates <= (constraints.pathLenConstraint ?? intermediates) &&
    uses.includes('keyCertSign') &&
    (purposes.includes(id_kp_timeStamping) || purposes.includes(ANY_PURPOSE));
  return mayIssue ? undefined : `${subjectOf(certificate)} may not certify this timestamp authority`;
}
