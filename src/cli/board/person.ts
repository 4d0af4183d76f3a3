// Acts that need a terminal.
import { askPerson } from '../ask-person.ts';
import type { Handler } from '../command.ts';
import { note, oneLine, warn } from '../terminal.ts';
import { type RowOptions, required, rowOf, whereOf } from './options.ts';
import { aftermath } from './work.ts';

export const approve: Handler<RowOptions> = async ({ args, options, shadow }) => {
  const target = { ...whereOf(options), row: required(rowOf(options, args), 'the row') };
  const { row, was, now, pin } = await shadow.approve(target);
  note(`The proof of ${row}`, `  was: ${was}`, `  now: ${now}`);
  await askPerson('Approve the change?');
  return { data: await shadow.approve({ ...target, pin }), text: () => `approved the new proof of ${row}` };
};

export const answer: Handler<RowOptions> = async ({ args: [row = '', ...words], options, shadow }) => {
  const text = words.join(' ');
  await askPerson(`Sign "${oneLine(text, 300)}" as your answer to ${oneLine(row)}?`);
  const data = await shadow.answer({ ...whereOf(options), row, answer: text, by: options.by });
  warn(...data.warnings);
  return {
    data,
    text: () =>
      [`answered ${data.receipt.row}: ${oneLine(data.receipt.text, 200)}`, ...aftermath(data)].join('\n'),
  };
};
