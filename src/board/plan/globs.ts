// The Brief's `Plans:` line, which names other plans of the same repository.
export const GLOBS_HINT = 'give paths below this plan that end in /PLAN.md, with commas between';

/** Undefined unless every one is allowed. */
export function globsIn(value: string): string[] | undefined {
  const globs = value
    .split(/[,;]|(?<=\.md`?)\s/)
    .map((glob) =>
      glob
        .replace(/`|\\(?=[*_])/g, '')
        .trim()
        .replace(/^\.\//, ''),
    )
    .filter(Boolean);
  const isAllowed = (glob: string): boolean => /^(?![/!]|.*(?:\.\.\/|[:\\{])).+\/PLAN\.md$/.test(glob);
  return globs.every(isAllowed) ? globs : undefined;
}
