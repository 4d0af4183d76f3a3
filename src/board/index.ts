// What other features may use of the board. None of it loads the Markdown library.
export { boardIndex } from './board-index.ts';
export { boardBriefing, type HeldRow } from './briefing.ts';

export { landedOf } from './landed.ts';
export { findPlace } from './place.ts';
export { nestedReceiptPaths, receiptPath } from './receipts.ts';
export type { BoardView } from './view.ts';
