// Every route of a team's server but the dashboard's. A handler finds its caller in `teamOf(context)`.
import { teamBundle } from '../../operations/team/bundle.ts';
import { teamOf } from '../../operations/team/replica.ts';
import { LESSONS_PATH } from '../../team/memory/page.ts';
import { CREDIT_ROUTES } from '../credit.ts';
import type { Route } from '../route.ts';
import { ROUTES } from '../routes.ts';
import { streamed } from './streamed.ts';

/** The local server's routes whose operations work over a team. */
const SHARED = [
  '/api/health',
  '/api/openapi.json',
  '/api/attestation-info',
  '/api/evidence/events',
  '/api/sessions/{id}/events',
  '/v1/traces',
  '/v1/logs',
  '/v1/metrics',
  '/api/sessions',
  '/api/sessions/{id}',
  '/api/sessions/{id}/proof',
  '/api/sessions/{id}/verify',
  '/api/search',
  '/api/cost',
];

export const TEAM_ROUTES: Route[] = [
  ...ROUTES.filter(({ path }) => SHARED.includes(path)),
  ...CREDIT_ROUTES,
  {
    method: 'GET',
    path: '/api/verify-decisions',
    access: 'read',
    operation: 'verifyTeamDecisions',
    query: ['head'],
    gives: '`{ok, chains}`, each as `shadow credit verify --json` prints it, with its `project`',
  },
  {
    method: 'GET',
    path: '/api/policy',
    access: 'read',
    operation: 'creditPolicy',
    summary: "Show the team's credit policy.",
    gives: 'What `shadow credit policy --json` prints',
  },
  {
    method: 'POST',
    path: '/api/policy',
    access: 'admin',
    operation: 'creditSignPolicy',
    body: ['text'],
    strict: { ignored: [] },
    gives: 'What `shadow credit policy sign --json` prints',
  },
  {
    ...(ROUTES.find(({ operation }) => operation === 'bundle') as Route),
    gives: "A bundle that the server seals, with the recording machine's own cosigned checkpoint",
    handle: async ({ input, context }) =>
      streamed(await teamBundle(teamOf(context), input), 'application/json'),
  },
  {
    method: 'GET',
    path: '/api/verify',
    access: 'admin',
    operation: 'verifyTeam',
    gives: '`{ok, logs}`. The verdict is `ok`, not the status',
  },
  {
    method: 'GET',
    path: '/api/token',
    access: 'token',
    summary: 'Say what this token may do.',
    gives: '`{id, name, roles, projects}`',
    handle: ({ context }) => teamOf(context).holder,
  },
  {
    method: 'GET',
    path: LESSONS_PATH,
    access: 'token',
    operation: 'sharedLessons',
    query: ['after'],
    gives: "A page of what was shared in the token's projects, with its proofs",
  },
  {
    method: 'GET',
    path: '/api/tokens',
    access: 'admin',
    operation: 'listTeamTokens',
    gives: 'What `shadow token list --json` prints',
  },
  {
    method: 'POST',
    path: '/api/tokens',
    access: 'admin',
    operation: 'createTeamToken',
    body: ['name', 'roles', 'projects', 'expires'],
    // A misspelt `projects` must not give a token for every project.
    strict: { ignored: [] },
    gives: 'The `token`, which is not shown again, with its `id`',
  },
  {
    method: 'POST',
    path: '/api/tokens/revoke',
    access: 'admin',
    operation: 'revokeTeamToken',
    body: ['id'],
    gives: 'The token as listed, and whether this `changed` it',
  },
];
