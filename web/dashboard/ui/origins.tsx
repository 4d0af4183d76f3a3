// Filters by what has been recorded.
import type { VNode } from 'preact';
import { Pager } from '../../session/pager.tsx';
import type { OutputOf } from '../shell/api.ts';
import { setQuery, useRoute } from '../shell/router.ts';
import { Choice } from './fields.tsx';
import { projectNames } from './words.ts';

type Props = { origins?: OutputOf<'origins'> };

export function HostChoice({ origins }: Props): VNode {
  const hosts = (origins?.hosts ?? []).map(({ host }): [string, string] => [host, host]);
  return <Choice name="host" label="Tool" options={[['', 'All tools'], ...hosts]} />;
}

/** Without `all`, the project that was worked in last is the default. */
export function ProjectChoice({ origins, all }: Props & { all?: boolean }): VNode {
  const projects = origins?.projects ?? [];
  const names = projectNames(projects.map(({ folder }) => folder));
  const options = projects.map(({ id }, at): [string, string] => [
    all || at > 0 ? id : '',
    names[at] as string,
  ]);
  return (
    <Choice name="project" label="Project" options={all ? [['', 'All projects'], ...options] : options} />
  );
}

/** From 0. */
export function usePage(): number {
  return Math.max(0, Number.parseInt(useRoute().query.page ?? '', 10) - 1 || 0);
}

export function Pages({ total, size }: { total: number; size: number }): VNode {
  const page = usePage();
  const pages = Math.max(page + 1, Math.ceil(total / size));
  return (
    <Pager page={page} pages={pages} words={['Newer', 'Older']} onTurn={(to) => setQuery({ page: to + 1 })} />
  );
}
