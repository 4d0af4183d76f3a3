// The ASN.1 library, with errors in plain words.
import { fromBase64 } from '../encoding.ts';
import { AsnConvert } from './asn1.ts';

export function parseDer<T>(bytes: BufferSource | Uint8Array, type: new () => T, what: string): T {
  try {
    return AsnConvert.parse(bytes as BufferSource, type);
  } catch (cause) {
    throw new Error(`${what} is malformed`, { cause });
  }
}

/** The contents of each PEM block with this label. Text around the blocks is ignored. */
export function pemBlocks(text: string, label: 'CERTIFICATE' | 'PUBLIC KEY'): Uint8Array[] {
  const blocks = [...text.matchAll(new RegExp(`-----BEGIN ${label}-----([^-]*)-----END ${label}-----`, 'g'))];
  if (blocks.length === 0) throw new Error(`no whole PEM ${label.toLowerCase()} was found`);
  return blocks.map(([, body = '']) => {
    const der = fromBase64(body.replace(/\s/g, ''));
    if (der) return der;
    throw new Error(`a PEM ${label.toLowerCase()} is damaged`);
  });
}
