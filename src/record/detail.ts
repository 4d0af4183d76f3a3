// What an event says, as one text for a list.
import { asObject, asObjects, type Json, type JsonObject, stringsIn } from '../json.ts';
import type { TimelineEvent } from './sessions.ts';

export function detailOf({ type, extensions, data }: TimelineEvent): string {
  const tool = type === 'tool_call' ? `${extensions.tool ?? ''} ` : '';
  if (data === null) return `${tool}(${extensions.withheld ? 'only its hash was kept' : 'erased'})`;
  if (extensions.kind && type !== 'prompt') return tool + observedIn(asObject(data));
  const { telemetry, ...told } = asObject(data);
  const { text, edits, input, cwd, output, parts } = told;
  if (telemetry && type === 'model_call') return `${extensions.model ?? ''}`;
  const requested = asObjects(parts).flatMap(({ tool }) => tool ?? []);
  if (!text && requested.length > 0) return `asks for ${requested.join(', ')}`;
  const { command, pattern, stdout, stderr, file, filePath, content } = asObject(input ?? output);
  const paths = edits && asObjects(edits).map((edit) => edit.path);
  const printed = stdout === undefined ? undefined : [stdout, stderr];
  const gist =
    text ??
    paths ??
    cwd ??
    command ??
    pattern ??
    printed ??
    asObject(file).content ??
    filePath ??
    (output ? answerIn(content ?? output) : undefined) ??
    (telemetry ? told : data);
  return tool + (typeof gist === 'number' ? gist : stringsIn(gist).join(' '));
}

/** A tool's own words, less the types and ids around them. */
function answerIn(output: Json): unknown {
  if (typeof output === 'string') return output;
  const texts = asObjects([output].flat()).flatMap(({ text }) => text ?? []);
  return texts.length > 0 ? texts : undefined;
}

/** A program's values are often numbers, whose names matter too. */
function observedIn({ action, input, output, error }: JsonObject): string {
  const value = input ?? output ?? asObject(error).message ?? error ?? '';
  return [action, typeof value === 'string' ? value : JSON.stringify(value)].filter(Boolean).join(' ');
}
