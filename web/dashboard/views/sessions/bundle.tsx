// A bundle from disk, checked in the browser by the one verifier and replayed like any session. It is not uploaded.
import type { VNode } from 'preact';
import { useCallback, useEffect, useMemo } from 'preact/hooks';
import { notVerified } from '../../../../src/evidence/index.ts';
import { members } from '../../../../src/record/replay/recorded.ts';
import { Reel } from '../../../../src/record/replay/reel.ts';
import { mentioning } from '../../../../src/record/replay/steps.ts';
import type { Marks } from '../../../session/step.tsx';
import { oneLine } from '../../../text/format.ts';
import { checkerAt } from '../../../verify/checker.ts';
import { type Contents, readContents } from '../../../verify/contents.ts';
import { parseKey } from '../../../verify/files.ts';
import { FileButton } from '../../../verify/inputs.tsx';
import { judge, marksFor } from '../../../verify/judgement.ts';
import { useAnswer } from '../../../verify/use-answer.ts';
import { useGiven } from '../../../verify/use-given.ts';
import { Verdict } from '../../../verify/verdict.tsx';
import { href, setQuery } from '../../shell/router.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Page } from '../../ui/page.tsx';
import { Empty, Problem } from '../../ui/states.tsx';
import { Player, type Projector } from './player.tsx';

const check = checkerAt('/dashboard/checker.js', { type: 'module' });

export function Bundle(): VNode {
  const given = useGiven(undefined);
  const { name, bytes, problem } = given.evidence ?? {};
  const own = useOperation('showKey', {}).data?.pem;
  const ownKey = useMemo(() => (own ? parseKey('', own).key : undefined), [own]);
  const chosen = given.signer;

  const read = useAnswer(useCallback(async (signal) => bytes && readContents(bytes, signal), [bytes]));
  const checked = useAnswer(
    useCallback(
      async (signal) => {
        if (problem) return notVerified('bundle_unreadable', problem);
        if (!bytes) return undefined;
        const against = (key: typeof ownKey) => check({ bytes, key, roots: [], revocations: [] }, signal);
        if (chosen) return against(chosen.key);
        // Another's bundle is not false for being another's: it only lacks its key.
        const result = await against(ownKey);
        return !result.ok && result.reason === 'signature_verification_failed' ? against(undefined) : result;
      },
      [bytes, problem, chosen, ownKey],
    ),
  );
  const contents = read?.answer;
  const result = read && checked?.answer;
  const reel = useMemo(() => contents && reelFrom(contents), [contents]);
  const marks = useMemo(
    () => result && contents && marksFor(result, contents.events.length),
    [result, contents],
  );
  const judgement = useMemo(() => result && judge(result), [result]);
  const show = (position: number): void =>
    setQuery({ show: null, q: null, step: (reel?.locate((event) => event.position === position) ?? 0) + 1 });
  const marked = marks?.keys().next().value;
  useEffect(() => {
    if (marks) show(marked ?? 0);
  }, [marks]);

  return (
    <Page
      title={name ? oneLine(name) : 'Open a bundle'}
      about={
        <>
          <a href={href('sessions')}>Sessions</a> / from disk, checked against{' '}
          {chosen ? oneLine(chosen.name) : 'this machine’s key'}
        </>
      }
      actions={
        <>
          <FileButton id="record-file" multiple onFiles={given.take}>
            Choose a record
          </FileButton>
          <FileButton id="key-file" onFiles={([file]) => file && given.takeKey(file)}>
            Choose a key
          </FileButton>
        </>
      }
    >
      <Problem error={chosen?.problem ? { message: chosen.problem.replace(/\.$/, '') } : undefined} />
      {given.evidence ? (
        <Verdict isChecking judgement={judgement} marked={marked} onShow={show} />
      ) : (
        <Empty title="Drop a bundle or a report here" command="shadow export ID -o session.json">
          It is verified and replayed in this browser, and is not added to your ledger. This makes one:
        </Empty>
      )}
      {judgement?.caveat && reel && <p class={`caveat ${judgement.tone}`}>{judgement.caveat}</p>}
      {judgement && reel && <Played reel={reel} marks={marks} />}
    </Page>
  );
}

function reelFrom({ bundle, steps }: Contents): Reel {
  const header = members(bundle.header);
  return new Reel({
    id: oneLine(header.session_id),
    header,
    steps,
    develop: (event) => event,
    search: mentioning,
  });
}

function Played({ reel, marks }: { reel: Reel; marks?: Marks }): VNode {
  const overview = useMemo(() => reel.overview(), [reel]);
  const projector: Projector = {
    live: [],
    page: async (selection, place) => reel.page(selection, place),
    scene: async (step, path) => reel.scene(step, path),
  };
  return <Player key={overview} overview={overview} projector={projector} marks={marks} />;
}
