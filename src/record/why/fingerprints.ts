// Where redaction or cutting changes an edit, its payload also keeps a keyed hash of each line as it was written.
import { asObject, asObjects, asString, type Json, type JsonObject } from '../../json.ts';
import type { Digest } from '../../ledger/keys/files.ts';
import type { Edit } from '../drafts.ts';
import { normal, splitLines } from './lines.ts';

/** The most lines of one text that get a fingerprint, which comes to 5 MB. */
const MOST_LINES = 400_000;

/** What a payload says was changed. A call has `edits`; a result may have a `patch`, with each line's sign. */
export type Written = { edits: Edit[]; patch: string[] };

/** The line that separates the hunks of a patch. */
const HUNK = '@';

export function writtenIn(data: Json): Written {
  const { edits, output } = asObject(data);
  return {
    edits: asObjects(edits).map((edit) => ({
      path: asString(edit.path) ?? '',
      old: asString(edit.old) ?? null,
      new: asString(edit.new) ?? null,
    })),
    patch: asObjects(asObject(output).structuredPatch).flatMap(({ lines }) =>
      Array.isArray(lines) ? [HUNK, ...lines.map((line) => asString(line) ?? '')] : [],
    ),
  };
}

/** The same, with a fingerprint in place of each line. */
export function fingerprintsIn(data: Json): Written | undefined {
  const { fingerprints } = asObject(data);
  if (!fingerprints) return undefined;
  const { patch } = asObject(fingerprints);
  return { edits: writtenIn(fingerprints).edits, patch: asString(patch)?.split('\n') ?? [] };
}

export function fingerprint(digest: Digest, line: string): string {
  const text = normal(line);
  return text && digest(`line\n${text}`).slice(0, 10);
}

/** Adds fingerprints to `kept` if it has lost some of what was written. Paths are taken from `redacted`. */
export function withFingerprints(
  { given, redacted, kept }: Record<'given' | 'redacted' | 'kept', JsonObject>,
  loadKey: () => Digest,
): JsonObject {
  if (kept === given) return kept;
  const written = writtenIn(given);
  if (JSON.stringify(written) === JSON.stringify(writtenIn(kept))) return kept;
  const digest = loadKey();
  const { edits, patch } = mapLines(written, (line) => fingerprint(digest, line));
  const paths = writtenIn(redacted).edits.map(({ path }) => path);
  const fingerprints = {
    edits: edits.map((edit, at) => ({ ...edit, path: paths[at] ?? '' })),
    patch: patch.join('\n'),
  };
  return { ...kept, fingerprints };
}

export function mapLines({ edits, patch }: Written, change: (line: string) => string): Written {
  const changed = (text: string | null): string | null =>
    text && splitLines(text).slice(0, MOST_LINES).map(change).join('\n');
  return {
    edits: edits.map((edit) => ({ path: edit.path, old: changed(edit.old), new: changed(edit.new) })),
    patch: patch.slice(0, MOST_LINES).map((line) => line.charAt(0) + change(line.slice(1))),
  };
}
