import * as z from 'zod/mini';
import { listMachines } from '../../team/machines.ts';
import { operation } from '../operation.ts';
import { PAGING } from '../overview/home.ts';
import { storeOf, teamOf } from './replica.ts';

export const machines = operation(
  "List the team's machines, with any fork or rollback that the server saw.",
  z.strictObject(PAGING),
  (page, context) => {
    const team = teamOf(context);
    return listMachines(storeOf(team).scope, team.signer.publicKey, page);
  },
);
