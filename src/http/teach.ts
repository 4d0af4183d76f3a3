// An agent is named, never given by its path, and a caller chooses neither the site nor the browser.
import type { Route } from './route.ts';

export const TEACH_ROUTES: Route[] = [
  {
    method: 'GET',
    path: '/api/agents',
    access: 'read',
    operation: 'teachAgents',
    gives: "Each taught agent, with the gate's latest verdict",
  },
  {
    method: 'POST',
    path: '/api/agents/{name}/run',
    access: 'teach',
    operation: 'teachCall',
    body: ['values', 'dryRun'],
    strict: { ignored: [] },
    gives: 'What `shadow teach run --json` prints. The verdict is `ok`, not the status',
  },
  {
    method: 'GET',
    path: '/api/runs',
    access: 'read',
    operation: 'teachRuns',
    query: ['agent', 'uncertain', 'before', 'limit'],
    gives: 'What `shadow teach runs --json` prints',
  },
];
