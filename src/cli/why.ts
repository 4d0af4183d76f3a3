import type { Served } from '../board/served.ts';
import { ShadowError } from '../error.ts';
import type { Handler } from './command.ts';
import { localTime, oneLine, paint, table } from './terminal.ts';

/** `a.ts:12`, and as compilers and code hosts write it: `a.ts:12:5`, `a.ts(12,5)`, `a.ts#L12`. */
const PLACE = /^(.+?)(?::(\d+)(?::\d+)?:?|\((\d+)(?:,\d+)?\):?|#L(\d+))$/s;

export const why: Handler = async ({ args: [place = ''], shadow }) => {
  const [, file, ...numbers] = PLACE.exec(place.trim()) ?? [];
  if (!file)
    throw new ShadowError('USAGE', `"${place}" names no line`, 'give FILE:LINE, as in src/cart.js:6');
  const found = await shadow.why({ file, line: Number(numbers.find(Boolean)) });
  const missing = found.promptSeq === null ? 'none recorded' : 'erased, or kept only as a hash';
  const text = (): string =>
    table([
      ['Prompt', found.prompt === null ? missing : paint('bold', oneLine(found.prompt, 600) || '(no text)')],
      ['Model', oneLine(`${found.model ?? 'unknown'}, in ${found.host}`)],
      ['Time', localTime(found.at)],
      ['Edit', `${oneLine(found.tool ?? 'edit')} of ${oneLine(found.path, 300)}`],
      ['Session', `${paint('cyan', oneLine(found.session, 200))}, event ${found.seq}`],
      ...(found.row ? servedRows(found.row) : []),
      [
        'Proof',
        found.verified
          ? paint('green', "✓ verified against the ledger's signed checkpoint")
          : paint('red', `✗ FAILED: ${oneLine(found.problem ?? '', 300)}. Run \`shadow verify\`.`),
      ],
    ]);
  return { data: found, text, exitCode: found.verified ? 0 : 1 };
};

function servedRows({ id, text, seat, receipt, command }: Served): string[][] {
  const signed =
    receipt &&
    `${receipt.kind === 'cmd' ? 'proven' : 'observed'} by ${receipt.seat} at ${receipt.commit?.slice(0, 12)}`;
  return [
    ['Row', oneLine(`${id} ${text ?? ''} (${seat})`, 300)],
    ['Receipt', signed ? oneLine(`${signed}: ${command}`, 200) : 'none yet'],
  ];
}
