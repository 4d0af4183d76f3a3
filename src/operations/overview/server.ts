// What the server tells the dashboard of itself, beside the operations.
import type { Holder } from '../../team/tokens.ts';
import type { LedgerReport } from '../evidence/ledger.ts';

export interface About {
  version: string;
  home: string;
  /** The folder that the server was started in. */
  root: string;
  /** The ledger is the scratch one of `npm start`. */
  isExample: boolean;
}

export interface TeamAbout {
  version: string;
  /** The fingerprint of the server's key. */
  key: string;
  holder: Holder;
}

export interface LedgerCheck {
  isRunning: boolean;
  /** `at` is when the run began. `problem` says why it gave no report. */
  last: { at: string; report?: LedgerReport; problem?: string } | null;
}
