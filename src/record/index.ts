// What other features may use of the record.

export { currentSession } from './current-session.ts';
export { detailOf } from './detail.ts';
export { type Stored, toStored } from './replay/recorded.ts';
export { findSession, listSessions, type SessionSummary } from './sessions.ts';
export { sessionsIndex } from './sessions-index.ts';
export type { HostAudit } from './setup/audit.ts';
export { folderOf, idOf, summariesOf } from './team/sessions.ts';
