import { existsSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { type Ranges, toRanges } from '../../evidence/ranges.ts';
import { EVIDENCE_CLOSE, EVIDENCE_OPEN, escapeForReport } from '../../evidence/report.ts';
import { readInput, readText, replaceFile } from '../../files.ts';
import { asObjects, parseObject } from '../../json.ts';
import { discloseEvent } from '../../ledger/disclose.ts';
import { type Contents, noteCopy } from '../../ledger/erasure/copies.ts';
import { choose, type Selection } from '../../ledger/erasure/selection.ts';
import { patternFor } from '../../ledger/erasure/text-match.ts';
import { type Export, exportStream } from '../../ledger/export.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Stream } from '../../ledger/streams.ts';
import { findSession } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { operation } from '../operation.ts';
import { sessionId } from '../record/sessions.ts';
import { eventNumbers, onlyStream, parseEvents, soughtText } from './choices.ts';

const input = z.strictObject({
  id: sessionId,
  output: z.optional(z.string().check(z.minLength(1))),
  /** A report for people, with the bundle inside. */
  html: z.optional(z.boolean()),
  payloads: z.optional(z.boolean()),
  /** Leaves out the payloads of these events, and those that hold any of these texts. */
  withhold: z.optional(eventNumbers),
  withholdMatch: z.optional(z.union([soughtText, z.array(soughtText)])),
  /** Discloses this event alone, with its proof. */
  event: z.optional(z.int().check(z.minimum(0))),
});
type Input = z.output<typeof input>;

export const exportSession = operation(
  'Write a session as a signed bundle that verifies offline.',
  input,
  async (given, context) => {
    const { id, output, html = false, event } = given;
    const ledger = await context.evidence(sessionsIndex);
    return ledger.read(() => {
      const session = findSession(ledger, id);
      if (event !== undefined || given.withhold !== undefined) onlyStream(session);
      const part = event === undefined ? '' : `-event-${event}`;
      const path = resolve(output ?? `shadow-${fileName(session.id)}${part}.${html ? 'html' : 'json'}`);
      const { dir, name, ext } = parse(path);
      // All are checked before any is written.
      const exports = session.streams.map((stream) => ({
        path: session.streams.length > 1 ? join(dir, `${name}-${fileName(stream.name)}${ext}`) : path,
        ...prepare(ledger, stream, given),
      }));
      if (output === undefined) for (const each of exports) refuseAnchored(each.path);
      const bundles = exports.map(({ text, contents, ...bundle }) => {
        replaceFile(bundle.path, html ? asReport(text) : text);
        noteCopy(context.home, bundle.path, contents, context.warn);
        return bundle;
      });
      return { id: session.id, signer: fingerprint(ledger.signer.publicKey), bundles };
    });
  },
);

/** What `anchor FILE` added is not in the ledger, and cannot be had again for that time. */
function refuseAnchored(path: string): void {
  if (!existsSync(path)) return;
  const bytes = readInput(path);
  const end = parseObject(`{${bytes.subarray(bytes.lastIndexOf('"external_anchors"'))}`);
  if (asObjects(end?.external_anchors).some(({ kind }) => kind !== 'custom'))
    throw new ShadowError('CONFLICT', `${path} holds an anchor that would be lost`, 'name the file with -o');
}

type Prepared = Omit<Export, 'parts'> & { withheld: number; contents: Contents };

function prepare(ledger: Ledger, stream: Stream, given: Input): Prepared {
  const { payloads = true, event } = given;
  const withheld = withheldFrom(ledger, stream, given);
  const note = { kind: 'export', stream: stream.name } as const;
  if (event === undefined) {
    const { parts, ...made } = exportStream(ledger, stream, { payloads, withheld: toRanges(withheld) });
    const contents = { ...note, length: stream.length, omitted: parts.omitted };
    return { ...made, withheld: withheld.length, contents };
  }
  parseEvents([event], stream);
  const isShown = payloads && !withheld.includes(event);
  const omitted: Ranges = [[0, isShown ? event - 1 : event]];
  const made = discloseEvent(ledger, stream, event, isShown);
  return { ...made, withheld: Number(!isShown), contents: { ...note, length: event + 1, omitted } };
}

function withheldFrom(ledger: Ledger, stream: Stream, { withhold, withholdMatch = [] }: Input): number[] {
  const selections = [withholdMatch].flat().map((text): Selection => ({ pattern: patternFor(text) }));
  if (withhold !== undefined) selections.push({ seqs: parseEvents(withhold, stream) });
  const seqs = selections.flatMap((selection) => {
    const { parts, indelibleIn } = choose(ledger, { ...selection, streams: [stream] });
    if (indelibleIn.length === 0) return parts[0]?.seqs ?? [];
    const cause = `the text is also in the signed ids or names of ${stream.name}, which no export can leave out`;
    throw new ShadowError('CONFLICT', cause, 'give a longer text, or withhold events by number');
  });
  return [...new Set(seqs)].sort((a, b) => a - b);
}

function fileName(id: string): string {
  return id.replace(/[^\w-]/g, '_').slice(0, 64);
}

/** What comes before and after a report's bundle. verify.html lies beside the built code. */
export function reportFrame(): [string, string] {
  const [before, after] = readText(join(import.meta.dirname, 'verify.html')).split('<!--evidence-->');
  return [before + EVIDENCE_OPEN, EVIDENCE_CLOSE + after];
}

function* asReport(bundle: Iterable<string>): Generator<string> {
  const [before, after] = reportFrame();
  yield before;
  for (const piece of bundle) yield escapeForReport(piece);
  yield after;
}
