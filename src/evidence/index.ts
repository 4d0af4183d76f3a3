export type { AnchorResult } from './anchors.ts';
export { parseRevocation, type Revocation } from './authority.ts';
export { canonicalize, canonicalizeV1 } from './canonical.ts';
export { Chain, hashHeader, hashLink, toEvent } from './chain.ts';
export { signCheckpoint } from './checkpoint.ts';
export { fromHex, toBase64Url } from './encoding.ts';
export * from './format.ts';

export { hashLeaf, hashNode } from './merkle.ts';
export { type NoteKey, parseWitnessKeys } from './note.ts';

export { isHardened } from './profile.ts';
export { fingerprint, type PublicKey, parsePublicKey, type Signer, toPem } from './public-key.ts';
export type { Reason } from './refusal.ts';
export { EVIDENCE_CLOSE, EVIDENCE_OPEN, escapeForReport } from './report.ts';
export { isSequence } from './sliced-json.ts';
export * from './verification.ts';
export { readBundle, verifyEvidence, verifyFile } from './verify.ts';
