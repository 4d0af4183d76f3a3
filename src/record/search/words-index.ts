// The words of every event, with tags for its stream, host and project, so that a filter is one more term.
import { isObject, type Json, stringsIn } from '../../json.ts';
import { withoutColours } from '../../redact/colours.ts';
import { termsOf } from '../../words.ts';
import { tag, termIndex } from '../term-index.ts';

export const wordsIndex = termIndex({
  name: 'event_words',
  version: 2,
  where: 'true',
  tagsOf: ({ stream, host, projectId }) => [tag('s', stream), tag('h', host), tag('p', projectId)],
  termsOf: (data, tool) => termsOf(textOf(data, tool)),
});

export function textOf(data: Json, tool: string | null): string {
  const said = isObject(data) && data.fingerprints ? { ...data, fingerprints: null } : data;
  return withoutColours(stringsIn([tool, said]).join('\n'));
}
