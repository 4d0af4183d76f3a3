// Reads the edits that were really made in the target's project, and works out what each changed.
import { asCount, asObject, asObjects, type Json } from '../../json.ts';
import { dataOf, type StoredEvent } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { compareText } from '../../order.ts';
import type { Edit } from '../drafts.ts';
import { anyOf } from '../term-index.ts';
import { applyEdit, type Change, changeOfEdit, changeOfPatch } from './change.ts';
import { editsIndex, TAGS } from './edits-index.ts';
import { fingerprint, fingerprintsIn, mapLines, type Written, writtenIn } from './fingerprints.ts';
import { stretchesOf, UNSEEN } from './lines.ts';
import type { Scope } from './scope.ts';
import type { Target } from './target.ts';

/** One call's edits to one file. */
export interface Revision {
  call: Pick<StoredEvent, 'leaf' | 'stream' | 'at'>;
  /** The leaf of its result. */
  result: number;
  /** As recorded, and within the project. */
  path: string;
  file: string;
  edits: Edit[];
  isRepeated: boolean;
  /** The host's own account, which is believed before the edits. */
  patch: string[];
  /** `replaced`: the file was there, and the host does not say what changed. */
  outcome: 'created' | 'unchanged' | 'replaced' | undefined;
}

/** How far back a file's earlier content is pieced together. */
const MOST_REPLAYED = 128;

/** The calls that succeeded, among some calls and results. The recorder gives an outcome its call's key, and a `>`. */
const MADE = `
  SELECT call.leaf, call.stream, call.at, result.leaf, project_id, session.root, asked.text, answered.text
  FROM json_each(?) AS found CROSS JOIN events AS event ON event.leaf = found.value
  CROSS JOIN events AS call ON call.leaf = iif(event.type = 'tool_call', event.leaf, (
    SELECT leaf FROM events WHERE stream = event.stream
      AND extensions ->> 'key' = substr(event.extensions ->> 'key', 1, length(event.extensions ->> 'key') - 1)))
  CROSS JOIN events AS result
    ON result.stream = call.stream AND result.extensions ->> 'key' = (call.extensions ->> 'key') || '>'
  LEFT JOIN payloads AS asked ON asked.leaf = call.leaf LEFT JOIN payloads AS answered ON answered.leaf = result.leaf
  LEFT JOIN session_streams AS session ON session.stream = call.stream
  WHERE result.type = 'tool_result'`;

type Made = [
  call: number,
  stream: number,
  at: string,
  result: number,
  projectId: string | null,
  root: string | null,
  asked: string | null,
  answered: string | null,
];

export class History {
  readonly #revisions = new Map<number, Revision[]>();
  readonly #contents = new Map<Revision, string>();
  #reach = MOST_REPLAYED / 8;
  #printed: Map<string, string> | undefined;

  constructor(
    readonly ledger: Ledger,
    readonly scope: Scope,
    readonly target: Target,
  ) {}

  /** Among the newest `limit` events that match, newest first. */
  find(expression: string, limit: number, until?: string): Revision[] {
    const leaves = editsIndex.find(this.ledger, `${expression} AND ${this.scope.expression}`, limit, until);
    this.#load(leaves.filter((leaf) => !this.#revisions.has(leaf)));
    return [...new Set(leaves.flatMap((leaf) => this.#revisions.get(leaf) ?? []))].sort(newestFirst);
  }

  changesOf(revision: Revision): Change[] {
    if (revision.patch.length > 0) return [changeOfPatch(revision.patch)];
    if (!this.#canTell(revision)) return [];
    const { edits, isRepeated } = revision;
    const contents: string[] = [];
    const before = (at: number): string => {
      contents[0] ??= revision.outcome === 'created' ? '' : this.#contentBefore(revision);
      for (const edit of edits.slice(contents.length - 1, at))
        contents.push(applyEdit(contents.at(-1) ?? '', edit, isRepeated));
      return contents[at] ?? '';
    };
    return edits.map((edit, at) => changeOfEdit(() => before(at), edit, isRepeated));
  }

  /** Whether the record shows what the file held before, where the host says only that there was one. */
  #canTell(revision: Revision): boolean {
    const { outcome, edits, call } = revision;
    if (outcome === undefined || outcome === 'created' || edits.some(({ kept }) => kept)) return true;
    // An empty patch means no change, or that the host gave up comparing.
    const before = this.#contentBefore(revision);
    if (before === '' || before.includes(UNSEEN)) return false;
    // Between two sessions, a person may have written any of its lines.
    return outcome === 'unchanged' || this.#earlier(revision)[0]?.call.stream === call.stream;
  }

  #earlier(revision: Revision): Revision[] {
    const { file, call } = revision;
    return this.find(anyOf([TAGS.file(file)]), this.#reach, call.at).filter(
      (other) => other.file === file && newestFirst(other, revision) > 0,
    );
  }

  /** Replays the edits before it, from a write of the whole file if one is near. */
  #contentBefore(revision: Revision): string {
    const known = this.#contents.get(revision);
    if (known !== undefined) return known;
    const earlier = this.#earlier(revision);
    const whole = earlier.findLastIndex(({ edits }) => edits.some(({ old }) => old === null));
    const canReachFurther = this.#reach < MOST_REPLAYED;
    this.#reach = Math.min(2 * this.#reach, MOST_REPLAYED);
    if (whole < 0 && canReachFurther) return this.#contentBefore(revision);

    let content = '';
    for (const step of earlier.slice(0, whole + 1 || undefined).reverse()) {
      if (content) this.#contents.set(step, content);
      for (const edit of step.edits) content = applyEdit(content, edit, step.isRepeated);
    }
    this.#contents.set(revision, content);
    return content;
  }

  #load(leaves: number[]): void {
    if (leaves.length === 0) return;
    for (const made of this.ledger.rows<Made>(MADE, JSON.stringify(leaves))) {
      const revisions = this.#revisions.get(made[0]) ?? this.#read(made);
      this.#revisions.set(made[0], revisions).set(made[3], revisions);
    }
  }

  #read([leaf, stream, at, result, projectId, root, ...payloads]: Made): Revision[] {
    const call = { leaf, stream, at };
    const asked = asObject(dataOf({ payload: payloads[0] }));
    const answered = asObject(dataOf({ payload: payloads[1] }));
    const input = asObject(asked.input);
    const output = asObject(answered.output);
    const { edits } = this.#restored(fingerprintsIn(asked)) ?? writtenIn(asked);
    const { patch } = this.#restored(fingerprintsIn(answered)) ?? writtenIn(answered);
    const isRepeated =
      Boolean(input.replace_all ?? input.replaceAll ?? input.allow_multiple) ||
      Number(input.expected_replacements) > 1;
    const update = Array.isArray(output.structuredPatch) ? 'unchanged' : 'replaced';
    const outcome = output.type === 'create' ? 'created' : output.type === 'update' ? update : undefined;
    const kept = outcome === 'created' ? [] : asObjects(asked.edits).map((edit) => stretchesIn(edit.kept));
    const paths = [...new Set(edits.map(({ path }) => path))];
    return paths.flatMap((path) => {
      const file = this.scope.placeOf(projectId, root, path);
      if (file === undefined) return [];
      const own = edits.flatMap((edit, at) =>
        edit.path === path
          ? { path, old: withLineFeeds(edit.old), new: withLineFeeds(edit.new), kept: kept[at] }
          : [],
      );
      return {
        call,
        result,
        path,
        file,
        edits: own,
        isRepeated,
        patch: paths.length > 1 ? [] : patch,
        outcome,
      };
    });
  }

  /** Turns fingerprints back into the lines that the file has now. Any other stays as it is, and matches nothing. */
  #restored(prints: Written | undefined): Written | undefined {
    if (!prints) return undefined;
    const { lines, text } = this.target;
    this.#printed ??= new Map(
      [...stretchesOf(text, 60), ...new Set(lines)].map((line) => [
        fingerprint(this.ledger.digest, line),
        line,
      ]),
    );
    return mapLines(prints, (print) => this.#printed?.get(print) ?? print);
  }
}

export function newestFirst({ call: one }: Revision, { call: other }: Revision): number {
  return compareText(other.at, one.at) || other.leaf - one.leaf;
}

function stretchesIn(kept: Json | undefined): Edit['kept'] {
  if (!Array.isArray(kept)) return undefined;
  return kept.filter(Array.isArray).map(([from, to]) => [asCount(from), asCount(to)]);
}

function withLineFeeds(text: string | null): string | null {
  return text?.replace(/\r\n?/g, '\n') ?? null;
}
