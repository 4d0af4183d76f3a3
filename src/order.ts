/** For `sort`. By code unit, so the order is the same in every locale, and ISO times come oldest first. */
export function compareText(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}
