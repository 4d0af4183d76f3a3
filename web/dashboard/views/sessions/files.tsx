// A file as it stood at the current step, and what the record cannot show of it.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { FileState } from '../../../../src/record/replay/files.ts';
import type { Scene } from '../../../../src/record/replay/reel.ts';
import { Diff } from '../../../session/diff.tsx';
import { count, number, oneLine, reveal } from '../../../text/format.ts';
import { Empty } from '../../ui/states.tsx';

interface Props {
  scene: Scene;
  /** Without one, the file that was changed last is followed. */
  path?: string;
  onChoose(path: string | undefined): void;
  onJump(step: number): void;
}

export function Files({ scene: { files, moreFiles, file }, path, onChoose, onJump }: Props): VNode {
  if (!file)
    return (
      <Empty title="No edit to show">
        A change made through the shell is recorded only as its command, and a hash names no file.
      </Empty>
    );
  const listed = files.some((each) => each.path === file.path)
    ? files
    : [{ path: file.path, changes: null }, ...files];
  return (
    <>
      <select
        aria-label="File"
        value={path ?? ''}
        onChange={({ currentTarget }) => onChoose(currentTarget.value || undefined)}
      >
        <option value="">{path ? 'Follow the latest change' : `Following: ${oneLine(file.path)}`}</option>
        {listed.map(({ path: each, changes }) => (
          <option key={each} value={each}>
            {oneLine(each)} {changes !== null && `(${count(changes, 'change')} so far)`}
          </option>
        ))}
        {moreFiles > 0 && <option disabled>and {number(moreFiles)} more</option>}
      </select>
      <File file={file} onJump={onJump} />
    </>
  );
}

function File({ file, onJump }: { file: FileState; onJump: Props['onJump'] }): VNode {
  if (file.state === 'whole' || file.state === 'deleted') {
    const step = (
      <button type="button" class="link" onClick={() => onJump(file.since)}>
        step {number(file.since + 1)}
      </button>
    );
    if (file.state === 'deleted') return <p class="notice">Deleted at {step}.</p>;
    return (
      <>
        <Source text={file.text} changed={file.changed} />
        <p class="quiet small">
          From the whole copy at {step}
          {file.edits > 0 && ` and ${count(file.edits, 'edit')} since`}. Changes by other means are not seen.
        </p>
      </>
    );
  }
  if (file.latest.length === 0)
    return <Empty title="Not seen yet">The record shows nothing of this file up to here.</Empty>;
  return (
    <div class="parts stack">
      <p class="notice small">
        {file.state === 'parts'
          ? 'The record has no whole copy of this file, so these are its latest edits.'
          : 'An edit does not fit the last whole copy, so the file cannot be rebuilt. These are its latest edits.'}
      </p>
      {file.latest.map((edit, i) => (
        <Diff key={i} edit={edit} />
      ))}
    </div>
  );
}

/** Three blocks of text, whatever the file's length, so that a long one is drawn as fast as a short one. */
function Source({ text, changed: [first, end] }: { text: string; changed: [number, number] }): VNode {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const change = box.current?.querySelector<HTMLElement>('.added');
    box.current?.scrollTo({ top: (change?.offsetTop ?? 0) - 80 });
  }, [text]);
  const lines = reveal(text)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const blocks = [lines.slice(0, first), lines.slice(first, end), lines.slice(end)];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section ref={box} class="source code" aria-label="The file at this step" tabIndex={0}>
      <pre class="numbers" aria-hidden="true">
        {lines.map((_, i) => i + 1).join('\n')}
      </pre>
      <div>
        {blocks.map(
          (block, i) =>
            block.length > 0 && (
              <pre key={i} class={i === 1 ? 'added' : undefined}>{`${block.join('\n')}\n`}</pre>
            ),
        )}
      </div>
    </section>
  );
}
