import { statSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import type { Anchoring } from '../operations/evidence/anchor.ts';
import type { Handler, Outcome } from './command.ts';
import { count, done, oneLine, paint } from './terminal.ts';

interface Options {
  tsa?: string;
  rekor?: string;
  witness?: string;
  witnessKey?: string;
  timeout?: string;
  output?: string;
}

export const anchor: Handler<Options> = async ({ args: [target], options, shadow }) => {
  const { tsa, rekor, witness, witnessKey, timeout, output } = options;
  const witnesses = {
    tsa,
    rekor,
    timeoutMs: timeout === undefined ? undefined : Math.ceil(Number(timeout) * 1000),
  };
  if (
    target !== undefined &&
    (/\.json$/i.test(target) || statSync(target, { throwIfNoEntry: false })?.isFile())
  ) {
    if ((witness ?? witnessKey) !== undefined) {
      const hint = 'run it with no file, and then export';
      throw new ShadowError('USAGE', "a C2SP witness cosigns the ledger's checkpoint, not a file", hint);
    }
    const data = await shadow.anchorFile({ ...witnesses, path: target, output });
    return outcome(data, `Wrote ${oneLine(data.path, 400)}`);
  }
  if (target === undefined && output !== undefined) {
    throw new ShadowError('USAGE', '--output needs a session or a bundle', 'name one, or leave it out');
  }
  const data = await shadow.anchor({ ...witnesses, witness, witnessKey, id: target });
  const covered = `That covers the ledger's first ${count(data.size, 'event')}.`;
  if (data.session === null || output === undefined || data.anchors.length === 0) {
    return outcome(data, `${covered} Exports of their sessions now carry the proof.`);
  }
  const { bundles } = await shadow.export({ id: data.session, output, html: /\.html?$/i.test(output) });
  const paths = bundles.map(({ path }) => oneLine(path, 400)).join(', ');
  return outcome({ ...data, bundles }, `${covered} Wrote ${paths}`);
};

function outcome<Data extends Anchoring>(data: Data, coverage: string): Outcome {
  const lines = [
    ...data.anchors.map(({ kind, witness, at, logIndex }) => {
      const how = kind === 'cosignature' ? 'Cosigned by' : 'Timestamped by';
      const what = logIndex === null ? how : `Entry ${logIndex} of`;
      return done(`${what} ${oneLine(witness, 200)}${at ? ` at ${at}` : ''}`);
    }),
    ...data.errors.map(({ reason }) => `${paint('red', '✗')} No anchor from ${oneLine(reason, 500)}`),
    data.anchors.length > 0 ? coverage : 'Nothing was lost.',
    ...(data.ok ? [] : ['Next: check the address, and try that witness again']),
  ];
  return { data, exitCode: Number(!data.ok), isFailure: !data.ok, text: () => lines.join('\n') };
}
