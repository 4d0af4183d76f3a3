// What other features may use of memory.

export type { Statement } from './sharing/receive.ts';
