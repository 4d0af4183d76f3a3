import { join } from 'node:path';
import type { Handler } from './command.ts';
import { numberOf } from './numbers.ts';
import { count, done, oneLine } from './terminal.ts';

interface ExportOptions {
  output?: string;
  html?: boolean;
  payloads: boolean;
  withhold?: string;
  withholdMatch?: string[];
  event?: string;
}

export const exportSession: Handler<ExportOptions> = async ({ args: [id = ''], options, shadow }) => {
  const { output, html = /\.html?$/i.test(output ?? ''), payloads, withhold, withholdMatch } = options;
  const event = numberOf(options.event);
  const data = await shadow.export({ id, output, html, payloads, withhold, withholdMatch, event });
  const describe = ({ events, complete, withheld }: (typeof data.bundles)[number]): string => {
    const state = complete ? 'complete' : 'partial: no end was recorded';
    const what =
      event === undefined ? `${count(events, 'event')}, ${state}` : `event ${event} alone, with its proof`;
    return (withhold ?? withholdMatch) ? `${what}; ${count(withheld, 'payload')} withheld` : what;
  };
  const lines = [
    ...data.bundles.map((bundle) => done(`Wrote ${oneLine(bundle.path, 400)} (${describe(bundle)})`)),
    'Next: give the reader your public key by another route: shadow keys show --pem',
    `A reader without Shadow needs only a browser, and ${join(import.meta.dirname, 'verify.html')}`,
  ];
  return { data, text: () => lines.join('\n') };
};

export const checkpoint: Handler = async ({ shadow }) => {
  const data = await shadow.checkpoint();
  return { data, text: () => data.checkpoint.trimEnd() };
};

export const reindex: Handler = async ({ shadow }) => {
  const data = await shadow.reindex();
  const rebuilt = `Rebuilt the indexes (${data.indexes.join(', ')}) from ${count(data.events, 'event')}`;
  return { data, text: () => done(rebuilt) };
};
