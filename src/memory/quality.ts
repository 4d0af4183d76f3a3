import type { CheckedSource } from './sources/source.ts';

interface Merits {
  /** Of its content. */
  bytes: number;
  sources: CheckedSource[];
  importance: number;
  isTagged: boolean | number;
  isCorroborated: boolean | number;
  stale: boolean;
}

/** From 0 to 100: whether a lesson says enough, and whether anything stands behind it. */
export function qualityOf({ bytes, sources, importance, isTagged, isCorroborated, stale }: Merits): number {
  const backing = sources.some(({ status }) => status === 'fresh') ? 30 : sources.length > 0 ? 20 : 0;
  const detail = 20 * Math.min(1, bytes / 120);
  const score = 25 + backing + detail + (isTagged ? 5 : 0) + 10 * importance + (isCorroborated ? 10 : 0);
  return Math.round(stale ? score / 2 : score);
}
