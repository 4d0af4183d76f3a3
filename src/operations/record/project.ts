// How a caller names one project.
import * as z from 'zod/mini';
import type { Store } from '../../record/store.ts';

export const projectChoice = {
  /** Any folder of the project. */
  projectDir: z.optional(z.string()),
  /** As `sessions` gives it, for a project that is not on this machine. */
  projectId: z.optional(z.string()),
};

export async function withProject<Given extends { projectDir?: string; projectId?: string }>(
  store: Store,
  given: Given,
): Promise<Given & { projects?: string[] }> {
  const { projectDir, projectId } = given;
  if (projectId) return { ...given, projects: [projectId] };
  return projectDir ? { ...given, projects: await store.projectsAt(projectDir) } : given;
}
