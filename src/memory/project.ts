// The project that a call is about, as seen from one folder of one checkout.
import { resolve } from 'node:path';
import { type Checkout, findCheckout, projectIds } from '../ledger/project.ts';

export interface Project extends Checkout {
  id: string;
  /** With the id that it had before its first commit, so that early lessons stay its own. */
  ids: string[];
  folder: string;
}

export function projectAt(given: string, home: string): Project {
  const folder = resolve(given);
  const checkout = findCheckout(folder);
  const ids = projectIds(checkout, home);
  return { ...checkout, id: ids[0], ids, folder };
}
