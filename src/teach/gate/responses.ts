// The file of responses that a demonstration got, which the gate replays. They come from `captureResponses`,
// and must pass through `censor` before they are written.
import { hash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { readInput, replaceFile } from '../../files.ts';
import type { ResponsesReference } from '../agent/step.ts';
import type { Field } from './fields.ts';

/** A request's headers are not kept, nor more of its body than `carried` and `fields`. */
export interface Exchange {
  method: string;
  url: string;
  /** Which of the texts that the person typed were in the request's body. */
  carried: string[];
  /** Those of its fields that held such a text, or a choice that a page offered. */
  fields?: Field[];
  status: number;
  headers: { name: string; value: string }[];
  /** In UTF-8. Pictures, fonts and downloads have none. */
  body: string;
}

export const responsesBeside = (recording: string): string =>
  `${recording.replace(/\.json$/i, '')}.responses.json`;

export function writeResponses(recording: string, exchanges: Exchange[]): ResponsesReference {
  const text = `[\n${exchanges.map((exchange) => JSON.stringify(exchange)).join(',\n')}\n]\n`;
  const path = responsesBeside(recording);
  replaceFile(path, text);
  return { file: basename(path), sha256: hash('sha256', text) };
}

/** `beside` is the file that refers to them. */
export function readResponses(beside: string, { file, sha256 }: ResponsesReference): Exchange[] {
  const path = resolve(dirname(beside), file);
  const text = readInput(path).toString().replaceAll('\r\n', '\n');
  if (hash('sha256', text) === sha256) return JSON.parse(text) as Exchange[];
  throw new ShadowError(
    'INPUT_INVALID',
    `${path} does not hold the responses of this agent's demonstration`,
    'synthesize the agent again, or gate it against a test site with --url',
  );
}
