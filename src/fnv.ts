/** FNV-1a of some of a text's UTF-16 units, as a signed 32-bit number. Indexes store its results. */
export function fnv(text: string, from = 0, to = text.length, prime = 0x01000193): number {
  let hash = 0x811c9dc5;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ text.charCodeAt(at), prime);
  return hash;
}
