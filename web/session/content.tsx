// What an event says. Members that the vocabulary knows get their own form, and no other is hidden.
import type { VNode } from 'preact';
import { isObject } from '../../src/json.ts';
import { editsOf, type Recorded } from '../../src/record/replay/recorded.ts';
import { Folded, Text } from '../text/text.tsx';
import { Value } from '../text/value.tsx';
import { Diff } from './diff.tsx';
import { KNOWN_EXTENSIONS, TYPES } from './vocabulary.ts';

interface Props {
  event: Recorded;
  editNote?: string;
}

export function Content({ event, editNote }: Props): VNode {
  const others = Object.entries(event.extensions).filter(([name]) => !KNOWN_EXTENSIONS.has(name));
  return (
    <>
      <Data event={event} editNote={editNote} />
      <Value value={Object.fromEntries(others)} />
    </>
  );
}

function Data({ event, editNote }: Props): VNode | null {
  const { type, data } = event;
  const name = TYPES.get(type)?.main;
  if (data === undefined)
    return name ? <p class="quiet absent">Only the hash of its content is here.</p> : null;
  if (!isObject(data) || !name) return data === null ? null : <Value value={data} />;

  const { [name]: main, ...rest } = data;
  const edits = editsOf(event);
  const thinking = type === 'model_output' && typeof rest.thinking === 'string' ? rest.thinking : undefined;
  const isProse = typeof main === 'string' && (name === 'text' || name === 'message');
  if (edits) delete rest.edits;
  if (thinking !== undefined) delete rest.thinking;
  return (
    <>
      {thinking && (
        <div class="thinking">
          <span class="label">Thinking</span>
          <Text text={thinking} lines={3} prose />
        </div>
      )}
      {isProse ? (
        <Text text={main} lines={12} prose />
      ) : (
        main !== undefined && <Value value={main} brief={name === 'output'} />
      )}
      <Value value={rest} />
      <Folded items={edits ?? []} limit={3} noun="edit">
        {(shown) => shown.map((edit, i) => <Diff key={i} edit={edit} note={editNote} />)}
      </Folded>
    </>
  );
}
