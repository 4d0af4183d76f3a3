/** For `sort`. By code unit, so the order is the same in every locale, and ISO times come oldest first. */
export function compareText(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}

/** By dotted numbers, so 3.9 comes before 3.51. Not `localeCompare`, whose first call costs 10 ms. */
export function compareVersions(one: string, other: string): number {
  const padded = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  return compareText(padded(one), padded(other));
}
