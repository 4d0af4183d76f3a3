/** What is not a number stays NaN, for the operation to refuse by name. */
export const numberOf = (text?: string): number | undefined =>
  text === undefined ? undefined : Number(text.trim().replace(/^(\d*),(\d{1,2})$/, '$1.$2') || Number.NaN);
