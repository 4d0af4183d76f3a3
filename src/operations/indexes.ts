import { boardIndex } from '../board/board-index.ts';
import { loansIndex } from '../credit/loans-index.ts';
import { verdictsIndex } from '../credit/verdicts-index.ts';
import type { Index } from '../ledger/indexes.ts';
import { tokensIndex } from '../ledger/tokens.ts';
import { MEMORY_INDEXES } from '../memory/indexes.ts';
import { RECORD_INDEXES } from '../record/indexes.ts';
import { noncesIndex } from '../record/observer/nonces.ts';
import { runsIndex } from '../teach/run/runs-index.ts';

/** Every feature's indexes, for what must reach them all: verifying, rebuilding and erasing. */
export const INDEXES: readonly Index[] = [
  ...RECORD_INDEXES,
  boardIndex,
  ...MEMORY_INDEXES,
  noncesIndex,
  tokensIndex,
  loansIndex,
  verdictsIndex,
  runsIndex,
];
