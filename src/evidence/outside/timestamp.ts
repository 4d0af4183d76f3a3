// RFC 3161 timestamps. Each check throws its cause.
import { digest } from '#crypto';
import { toHex } from '../encoding.ts';
import { hashNamed, isSignedWith, keyOf } from './algorithms.ts';
import {
  AsnArray,
  AsnConvert,
  AsnType,
  AsnTypeTypes,
  Attribute,
  type Certificate,
  id_ce_subjectKeyIdentifier,
  id_contentType,
  id_ct_tstInfo,
  id_messageDigest,
  id_signedData,
  OctetString,
  SignedData,
  type SignerInfo,
  SubjectKeyIdentifier,
  TimeStampResp,
  TSTInfo,
} from './asn1.ts';
import { extensionOf, spellName } from './certificates.ts';
import { parseDer } from './der.ts';

const MAX_CERTIFICATES = 16;
/** `id_ct_tstInfo` as DER. */
const TST_INFO_TYPE = '060b2a864886f70d0109100104';

/** They are stored under an implicit tag, but signed as a SET (RFC 5652, section 5.4). */
class SignedAttributes extends AsnArray<Attribute> {}
AsnType({ type: AsnTypeTypes.Set, itemType: Attribute })(SignedAttributes);

export interface Token {
  info: TSTInfo;
  /** `info` as it was signed. */
  content: Uint8Array;
  signers: SignerInfo[];
  certificates: Certificate[];
}

const hex = (bytes: ArrayBuffer | undefined): string => toHex(new Uint8Array(bytes ?? []));

/** Reads a whole TimeStampResp, and checks only that it is about `message`. */
export function readToken(response: Uint8Array, message: Uint8Array): Token {
  const { status, timeStampToken: token } = parseDer(response, TimeStampResp, 'the timestamp');
  if (status.status !== 0 && status.status !== 1) {
    throw new Error(`the authority refused: ${status.statusString?.join(' ') || `status ${status.status}`}`);
  }
  if (token?.contentType !== id_signedData) throw new Error('the timestamp holds no signed token');
  const signed = parseDer(token.content, SignedData, "the timestamp's token");
  const { eContentType, eContent } = signed.encapContentInfo;
  if (eContentType !== id_ct_tstInfo || !eContent?.single) throw new Error('the token is not a timestamp');

  const content = new Uint8Array(eContent.single.buffer);
  const info = parseDer(content, TSTInfo, "the timestamp's content");
  const { hashAlgorithm, hashedMessage } = info.messageImprint;
  if (hex(hashedMessage.buffer) !== digest(hashNamed(hashAlgorithm), message)) {
    throw new Error('the timestamp is for other evidence');
  }
  const certificates = Array.from(signed.certificates ?? []).flatMap(({ certificate }) => certificate ?? []);
  if (certificates.length > MAX_CERTIFICATES) {
    throw new Error(`the timestamp holds more than ${MAX_CERTIFICATES} certificates`);
  }
  return { info, content, signers: Array.from(signed.signerInfos), certificates };
}

/** The certificate whose key signed. It is chosen by the signer's identifier, never by its position. */
export function signerOf({ content, signers, certificates }: Token, trusted: Certificate[]): Certificate {
  const [signer, ...others] = signers;
  if (!signer?.signedAttrs || others.length > 0)
    throw new Error('the timestamp does not have exactly one signature');
  const certificate = [...trusted, ...certificates].find((candidate) => isNamedBy(signer, candidate));
  if (!certificate) {
    throw new Error("the authority's certificate is neither in the timestamp nor among those that you trust");
  }

  const attribute = (type: string): ArrayBuffer | undefined =>
    signer.signedAttrs?.find(({ attrType }) => attrType === type)?.attrValues[0];
  const hash = hashNamed(signer.digestAlgorithm);
  const signedDigest = parseDer(
    attribute(id_messageDigest) ?? new Uint8Array(),
    OctetString,
    "the timestamp's digest",
  );
  if (
    hex(attribute(id_contentType)) !== TST_INFO_TYPE ||
    hex(signedDigest.buffer) !== digest(hash, content)
  ) {
    throw new Error('the timestamp was changed after it was signed');
  }
  const attributes = new Uint8Array(AsnConvert.serialize(new SignedAttributes(signer.signedAttrs)));
  const key = keyOf(certificate.tbsCertificate.subjectPublicKeyInfo);
  if (isSignedWith(key, signer.signatureAlgorithm, attributes, signer.signature.buffer, hash))
    return certificate;
  throw new Error("the authority's signature does not match");
}

function isNamedBy({ sid }: SignerInfo, certificate: Certificate): boolean {
  const { issuerAndSerialNumber: named, subjectKeyIdentifier: keyId } = sid;
  const { issuer, serialNumber } = certificate.tbsCertificate;
  if (named)
    return hex(named.serialNumber) === hex(serialNumber) && spellName(named.issuer) === spellName(issuer);
  const own = extensionOf(certificate, id_ce_subjectKeyIdentifier, SubjectKeyIdentifier);
  return own !== undefined && hex(own.buffer) === hex(keyId?.buffer);
}
