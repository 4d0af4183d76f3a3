// The user's choices about recording, and how they turn a sighting into entries. None of this needs the
// database, so it is done before the lock is taken, and its result is safe to spool.
import { isAbsolute, resolve } from 'node:path';
import { sha256 } from '#crypto';
import { readConfig } from '../config.ts';
import { ShadowError } from '../error.ts';
import type { Json, JsonObject } from '../json.ts';
import type { Entry } from '../ledger/appender.ts';
import { commit, toPlainJson } from '../ledger/capture.ts';
import { type Digest, loadDigest } from '../ledger/keys/files.ts';
import { branchAt, type Checkout, findCheckout, projectId } from '../ledger/project.ts';
import { loadRedactor } from '../ledger/redactor.ts';
import { checkSessionId } from '../ledger/streams.ts';
import { type Redactor, redactText } from '../redact/index.ts';
import { bound } from './bound.ts';
import type { Dating } from './clock.ts';
import { type Draft, type Edit, gap, type Identity, type Sighting, START } from './drafts.ts';
import { Pauses } from './pauses.ts';
import { withFingerprints } from './why/fingerprints.ts';

export interface Item extends Entry, Pick<Identity, 'occurrence' | 'line' | 'alias'> {
  identity: string;
}

/** A sighting with no secret left in it, but for `cwd` and `branch`, from which its start is made. */
export interface Batch {
  host: string;
  version: string;
  session: string;
  parent?: string;
  turn?: string;
  cwd?: string;
  branch?: string;
  via?: Sighting['via'];
  items: Item[];
  /** Stands in for `cwd` in the spool. */
  start?: Item;
  dating?: Dating;
}

const MAX_NAME = 200;
/** The branch that is checked out says nothing of a session that began longer ago. */
const JUST_NOW_MS = 60_000;

export class Policy {
  readonly #projects = new Map<string, Checkout & { id: string }>();
  readonly #names = new Map<Json, Json>();

  constructor(
    readonly redact: Redactor,
    readonly hashesOnly: boolean,
    readonly pauses: Pauses,
    readonly home: string,
    private readonly loadKey = (): Digest => loadDigest(home),
  ) {}

  static async load(home: string): Promise<Policy> {
    const config = readConfig(home);
    return new Policy(await loadRedactor(config), config.hashesOnly, new Pauses(home), home);
  }

  /** For a team's server, which takes only its settings from `home`. */
  static async forTeam(home: string, digest: Digest): Promise<Policy> {
    const config = readConfig(home);
    return new Policy(
      await loadRedactor(config),
      config.hashesOnly,
      new Pauses(home, false),
      home,
      () => digest,
    );
  }

  /** `now` is the time of what has none. What happened during a pause becomes one note of the gap. */
  prepare(sighting: Sighting, now: string): Batch {
    const { host, session, parent, turn, cwd, branch, via } = sighting;
    checkSessionId(session);
    if (parent !== undefined) checkSessionId(parent);
    const seenAt = isoTime(sighting.at) ?? now;
    const until = sighting.until === undefined ? undefined : isoTime(sighting.until);
    const items = sighting.drafts.map((draft) => {
      const at = isoTime(draft.at) ?? seenAt;
      const pause = this.pauses.covering(cwd, at, until);
      return pause
        ? this.item(gap('paused', pause.from, 'Recording was paused.'), pause.from)
        : this.item(draft, at, sighting);
    });
    return {
      host: nameOf(host),
      version: nameOf(sighting.version ?? 'unknown'),
      session,
      parent,
      turn,
      cwd,
      branch,
      via,
      items,
    };
  }

  /** The first event of a session that begins with this batch. Undefined if none should. */
  startOf({ cwd, branch: given, via, items }: Batch): Item | undefined {
    // An end that names no folder may be that of a session in a paused project.
    const first = items.find(({ type, extensions }) => !extensions.gap && (cwd || type !== 'session_end'));
    if (!first) return undefined;
    const project = cwd ? this.projectOf(cwd) : undefined;
    const worktree = project?.root === project?.main ? undefined : project?.root;
    const isNow = project && !via && Math.abs(Date.now() - Date.parse(first.at)) < JUST_NOW_MS;
    const branch = given ?? (isNow ? branchAt(project.root) : undefined);
    const data = { cwd, project: project?.main, worktree, branch };
    return this.item({ ...START, data, extensions: { project: project?.id, via } }, first.at);
  }

  /** May start git the first time, so call it before taking the lock where that is possible. */
  projectOf(cwd: string): Checkout & { id: string } {
    let project = this.#projects.get(cwd);
    if (!project) {
      const checkout = findCheckout(cwd);
      project = { ...checkout, id: projectId(checkout, this.home) };
      this.#projects.set(cwd, project);
    }
    return project;
  }

  item(draft: Draft, at: string, { agent, cwd }: Pick<Sighting, 'agent' | 'cwd'> = {}): Item {
    const { type, actor, identity } = draft;
    const data = plain(withWholePaths(draft.data ?? {}, cwd));
    const redacted = this.redact(data) as JsonObject;
    const kept = bound(redacted);
    const payload = commit(withFingerprints({ given: data, redacted, kept }, this.loadKey));
    const extensions = namesIn(draft.extensions);
    // These are chosen by people, as an MCP server's name is, so the user's patterns may match them.
    for (const name of ['tool', 'model'])
      if (extensions[name]) extensions[name] = this.#redactName(extensions[name]);
    if (agent) extensions.agent = nameOf(agent);
    if (this.hashesOnly) extensions.withheld = true;
    // The user's patterns are left out here, so that changing them does not make old events look new.
    const like = identity.like === undefined ? '' : sha256(redactText(identity.like));
    return {
      type,
      actor,
      at,
      payload: this.hashesOnly ? null : payload.text,
      payloadHash: payload.hash,
      extensions,
      identity: identity.id + like,
      occurrence: identity.occurrence,
      line: identity.line,
      alias: identity.alias && identity.alias + like,
    };
  }

  #redactName(name: Json): Json {
    if (!this.#names.has(name)) this.#names.set(name, this.redact(name));
    return this.#names.get(name) as Json;
  }
}

/** What nearly every host writes. Days after the 28th take the long way, which knows the months. */
const USUAL_TIME =
  /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** One spelling, so that times compare as text. */
export function isoTime(time: string | number | undefined): string | undefined {
  if (time === undefined || (typeof time === 'string' && USUAL_TIME.test(time))) return time;
  const date = new Date(time);
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date.toISOString() : undefined;
}

function withWholePaths(data: Record<string, unknown>, cwd: string | undefined): Record<string, unknown> {
  if (!Array.isArray(data.edits) || cwd === undefined || !isAbsolute(cwd)) return data;
  return { ...data, edits: data.edits.map((edit: Edit) => ({ ...edit, path: resolve(cwd, edit.path) })) };
}

/** The event is worth keeping even when a member of it is nested past the limit. */
function plain(data: Record<string, unknown>): JsonObject {
  try {
    return toPlainJson(data) as JsonObject;
  } catch (error) {
    if (!(error instanceof ShadowError)) throw error;
    const members = Object.entries(data);
    if (members.length === 1) return { [members[0]?.[0] as string]: `[not recorded: ${error.message}]` };
    return Object.assign({}, ...members.map(([name, value]) => plain({ [name]: value })));
  }
}

function namesIn(extensions: Record<string, unknown> = {}): JsonObject {
  const names: JsonObject = {};
  for (const name in extensions) {
    const value = extensions[name];
    if (value !== undefined) names[name] = typeof value === 'string' ? nameOf(value) : toPlainJson(value);
  }
  return names;
}

function nameOf(text: string): string {
  return text.slice(0, MAX_NAME).toWellFormed();
}
