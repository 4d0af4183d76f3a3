import { ifWritable } from '../../files.ts';
import { cachedPlan, cachePlan } from './cache.ts';
import { decode, readPlanBytes } from './file.ts';
import type { Plan } from './plan.ts';

/** A cache is not evidence: whatever signs a receipt parses the file itself. */
export async function loadPlan(
  path: string,
  home: string,
  redactor: () => Promise<(text: string) => string>,
): Promise<Plan> {
  const bytes = readPlanBytes(path);
  const cached = cachedPlan(home, path, bytes);
  if (cached) return cached;
  const text = decode(bytes);
  const plan = (await import('./parse.ts')).parsePlan(text);
  // Nothing that redaction would remove may rest in Shadow's home.
  if ((await redactor())(text) === text) ifWritable(() => cachePlan(home, path, bytes, plan));
  return plan;
}
