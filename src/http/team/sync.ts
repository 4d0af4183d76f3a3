// The routes that machines sync by, and the server's routes as a witness.
import { Counter } from 'prom-client';
import * as z from 'zod/mini';
import { keysOf } from '../../evidence/key-chain.ts';
import { formatVerifierKey } from '../../evidence/note.ts';
import { asObject } from '../../json.ts';
import { parseInput } from '../../operations/operation.ts';
import { type Replica, teamOf } from '../../operations/team/replica.ts';
import { ALARM_KINDS, listAlarms } from '../../team/alarms.ts';
import { decodePayloads, decodePush, type Hello, PATHS, teamWitness } from '../../team/sync/protocol.ts';
import { listWanted, receive, receivePayloads } from '../../team/sync/receive.ts';
import { welcome } from '../../team/sync/welcome.ts';
import { addCheckpoint, type Witness } from '../../team/witness.ts';
import type { Route } from '../route.ts';
import { inTime } from './deadline.ts';
import type { Monitor } from './monitor.ts';

const wantedQuery = z.object({ origin: z.string(), from: z.string().check(z.regex(/^\d{1,15}$/)) });

export function syncRoutes(replica: Replica, monitor: Monitor): Route[] {
  const witness = { ...replica, report: reporterTo(monitor) };
  return [...machineRoutes(witness), ...witnessRoutes(witness)];
}

function reporterTo({ log, registry }: Monitor): Witness['report'] {
  const alarms = new Counter({
    name: 'shadow_witness_alarms_total',
    help: 'Times that a log forked, went back or was restored to less than the server had seen.',
    labelNames: ['kind'],
    registers: [registry],
  });
  // Prometheus sees no increase in a series that begins at one.
  for (const kind of ALARM_KINDS) alarms.inc({ kind }, 0);
  return ({ kind, via, origin, machine }) => {
    alarms.inc({ kind });
    log.error({ kind, via, origin, machine }, 'alarm');
  };
}

function machineRoutes(witness: Witness): Route[] {
  return [
    {
      method: 'POST',
      path: PATHS.enrol,
      access: 'write',
      summary: "Bind a machine's log to its key and to this token.",
      gives: '`{size, seen, name, statement}`: how far the server has come, and its own proof of key',
      handle({ body, header, context }) {
        const token = header('authorization')?.replace(/^Bearer +/i, '') ?? '';
        return welcome(witness, teamOf(context).holder, token, asObject(body) as unknown as Hello);
      },
    },
    {
      method: 'POST',
      path: PATHS.events,
      access: 'write',
      takesBytes: true,
      summary: "Verify and store a batch of a machine's events.",
      gives: '`{size, seen, cosignature}`, once the first `size` events are on disk',
      handle: ({ body, context }) => receive(witness, teamOf(context).holder, decodePush(body as Buffer)),
    },
    {
      method: 'GET',
      path: PATHS.wanted,
      access: 'write',
      query: ['origin', 'from'],
      summary: "List the events of a machine's own log whose payloads have not come.",
      gives: '`{leaves, next}`',
      handle({ input, context }) {
        const { origin, from } = parseInput(wantedQuery, input);
        return listWanted(witness, teamOf(context).holder, origin, Number(from));
      },
    },
    {
      method: 'POST',
      path: PATHS.payloads,
      access: 'write',
      takesBytes: true,
      summary: 'Verify and store payloads of events that came as hashes.',
      gives: '`{added}`',
      handle: async ({ body, context }) => ({
        added: await receivePayloads(witness, teamOf(context).holder, decodePayloads(body as Buffer)),
      }),
    },
  ];
}

function witnessRoutes(witness: Witness): Route[] {
  const text = (body: string, status = 200): Response =>
    new Response(body, {
      status,
      headers: { 'Content-Type': status === 409 ? 'text/x.tlog.size' : 'text/plain; charset=utf-8' },
    });
  return [
    {
      method: 'GET',
      path: '/api/witness/key',
      access: 'anyone',
      summary: "Give the key that checks this server's cosignatures.",
      gives: 'A line with its verifier key, and one for each key that it had before',
      handle: () =>
        text(
          keysOf(witness.signer)
            .reverse()
            .map((key) => `${formatVerifierKey(teamWitness(key))}\n`)
            .join(''),
        ),
    },
    {
      method: 'POST',
      path: '/api/witness/add-checkpoint',
      access: 'anyone',
      takesText: true,
      summary: "Cosign a checkpoint of an enrolled machine's log, as c2sp.org/tlog-witness says.",
      gives: 'A cosignature line',
      async handle({ body }) {
        const verdict = await inTime(addCheckpoint(witness, String(body)));
        return text(verdict.body, verdict.status);
      },
    },
    {
      method: 'GET',
      path: '/api/witness/alarms',
      access: 'admin',
      summary: 'List the forks, rollbacks and restores that the server has seen.',
      gives: 'The latest 1,000, each with the signed checkpoints that show it',
      handle: () => listAlarms(witness.database),
    },
  ];
}
