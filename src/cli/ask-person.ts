import { ShadowError } from '../error.ts';
import { confirm } from './terminal.ts';

/** For an act that takes no --yes, which an agent could type as well as a person. */
export async function askPerson(question: string): Promise<void> {
  const isAgreed = await confirm(question, false);
  if (isAgreed) return;
  throw isAgreed === undefined
    ? new ShadowError(
        'PERSON_ONLY',
        'only a person may do this, and there is no terminal',
        'ask them to run it in their own terminal',
      )
    : new ShadowError('PERSON_ONLY', 'it was declined', 'nothing was changed');
}
