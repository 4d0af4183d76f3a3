import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { fingerprint, toPem } from '../../evidence/public-key.ts';
import { writeNextTeamKey } from '../../team/key.ts';
import { operation } from '../operation.ts';

export const rotateTeamKey = operation(
  "Write the key that follows a team server's.",
  z.strictObject({ output: z.string().check(z.minLength(1)) }),
  ({ output }) => {
    const path = resolve(output);
    const { by, key } = writeNextTeamKey(path);
    return { fingerprint: fingerprint(key), pem: toPem(key), previous: fingerprint(by), path };
  },
);
