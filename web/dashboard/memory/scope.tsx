// Which project's memories a view is about. It is kept in the address, as `project`.
import type { VNode } from 'preact';
import type { KnownProject } from '../../../src/memory/projects.ts';
import { useRoute } from '../shell/router.ts';
import { type Asked, useOperation } from '../shell/use-operation.ts';
import { Choice } from '../ui/fields.tsx';
import { projectNames } from '../ui/words.ts';

export type Scope = { projectDir: string } | { allProjects: true };

export function useScope(): Scope {
  const { project } = useRoute().query;
  return project ? { projectDir: project } : { allProjects: true };
}

export function useProjects(): Asked<KnownProject[]> {
  return useOperation('memoryProjects', {}, ['memory', 'ledger']);
}

export function optionsOf(projects: KnownProject[]): [folder: string, name: string][] {
  const names = projectNames(projects.map(({ folder }) => folder));
  return projects.map(({ folder }, at) => [folder, names[at] as string]);
}

export function ProjectChoice(): VNode {
  const { data = [] } = useProjects();
  return <Choice name="project" label="Project" options={[['', 'All projects'], ...optionsOf(data)]} />;
}

/** The project that a form acts on: at first the view's, or else the likeliest. */
export function ProjectField(): VNode {
  const { data = [], isLoading } = useProjects();
  const { project } = useRoute().query;
  return (
    <label class="form-field" aria-busy={isLoading}>
      <span class="label">In the project</span>
      <select name="projectDir" required>
        {optionsOf(project ? [{ folder: project }] : data).map(([folder, name]) => (
          <option key={folder} value={folder}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
