// Every view. The navigation, the router and the browser tests are made from this table.
import type { ComponentType } from 'preact';
import type { IconName } from './ui/icon.tsx';

export interface View {
  /** It is shown at `#/path`, and at every address below that. */
  path: string;
  title: string;
  icon: IconName;
  isAdvanced?: boolean;
  /** Whether a team's server shows it too, or alone. */
  team?: 'too' | 'only';
  load(): Promise<ComponentType>;
}

const VIEWS: readonly View[] = [
  {
    path: '',
    title: 'Home',
    icon: 'home',
    team: 'too',
    load: async () => (await import('./views/home/index.tsx')).Home,
  },
  {
    path: 'sessions',
    title: 'Sessions',
    icon: 'sessions',
    team: 'too',
    load: async () => (await import('./views/sessions/index.tsx')).Sessions,
  },
  {
    path: 'board',
    title: 'Board',
    icon: 'board',
    load: async () => (await import('./views/board/index.tsx')).Board,
  },
  {
    path: 'map',
    title: 'Brain Map',
    icon: 'map',
    load: async () => (await import('./views/map/index.tsx')).BrainMap,
  },
  {
    path: 'memories',
    title: 'Memories',
    icon: 'memories',
    load: async () => (await import('./views/memories/index.tsx')).Memories,
  },
  {
    path: 'ask',
    title: 'Ask',
    icon: 'ask',
    load: async () => (await import('./views/ask/index.tsx')).Ask,
  },
  {
    path: 'activity',
    title: 'Activity',
    icon: 'activity',
    team: 'too',
    load: async () => (await import('./views/activity/index.tsx')).Activity,
  },
  {
    path: 'tools',
    title: 'Connected tools',
    icon: 'tools',
    load: async () => (await import('./views/tools/index.tsx')).Tools,
  },
  {
    path: 'health',
    title: 'Health',
    icon: 'health',
    load: async () => (await import('./views/health/index.tsx')).Health,
  },
  {
    path: 'teach',
    title: 'Teach',
    icon: 'teach',
    load: async () => (await import('./views/teach/index.tsx')).Teach,
  },
  {
    path: 'decisions',
    title: 'Decisions',
    icon: 'decisions',
    team: 'too',
    load: async () => (await import('./views/decisions/index.tsx')).Decisions,
  },
  {
    path: 'machines',
    title: 'Machines',
    icon: 'machines',
    team: 'only',
    load: async () => (await import('./views/machines/index.tsx')).Machines,
  },
  {
    path: 'settings',
    title: 'Settings',
    icon: 'settings',
    load: async () => (await import('./views/settings/index.tsx')).Settings,
  },
  {
    path: 'cost',
    title: 'Cost & usage',
    icon: 'cost',
    team: 'too',
    isAdvanced: true,
    load: async () => (await import('./views/cost/index.tsx')).Cost,
  },
  {
    path: 'risk',
    title: 'Risk check',
    icon: 'warning',
    isAdvanced: true,
    load: async () => (await import('./views/risk/index.tsx')).Risk,
  },
  {
    path: 'use',
    title: 'Memory use',
    icon: 'eye',
    isAdvanced: true,
    load: async () => (await import('./views/use/index.tsx')).MemoryUse,
  },
  {
    path: 'accuracy',
    title: 'Accuracy',
    icon: 'target',
    isAdvanced: true,
    load: async () => (await import('./views/accuracy/index.tsx')).Accuracy,
  },
  {
    path: 'reputation',
    title: 'Reputation',
    icon: 'star',
    isAdvanced: true,
    load: async () => (await import('./views/reputation/index.tsx')).Reputation,
  },
  {
    path: 'chains',
    title: 'Causal chains',
    icon: 'chain',
    isAdvanced: true,
    load: async () => (await import('./views/chains/index.tsx')).Chains,
  },
  {
    path: 'branches',
    title: 'Branches',
    icon: 'branch',
    isAdvanced: true,
    load: async () => (await import('./views/branches/index.tsx')).Branches,
  },
  {
    path: 'access',
    title: 'Access',
    icon: 'settings',
    team: 'only',
    load: async () => (await import('./views/access/index.tsx')).Access,
  },
];

/** A team has so few that none is put away as advanced. */
export function viewsFor(isTeam: boolean): readonly View[] {
  if (isTeam) return VIEWS.flatMap((view) => (view.team ? { ...view, isAdvanced: false } : []));
  return VIEWS.filter(({ team }) => team !== 'only');
}
