import { resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { readUtf8, replaceFile } from '../../files.ts';
import { parseObject } from '../../json.ts';
import type { Trial } from '../../memory/evaluate.ts';
import { shortId } from '../../memory/lesson.ts';
import type { Handler } from '../command.ts';
import { numberOf } from '../numbers.ts';
import { count, done, oneLine, paint, table, warn } from '../terminal.ts';
import { type FilterOptions, filtersOf } from './shared.ts';

const SHOWN = 40;

type Scope = { allProjects?: boolean };

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const status: Handler<Scope> = async ({ args: [projectDir], options: { allProjects }, shadow }) => {
  const data = await shadow.memoryStatus({ projectDir, allProjects });
  const { lessons, stale, duplicates, vague, unsourced, drafts } = data;
  const rows = [
    ['Mean quality', `${data.meanQuality} of 100`],
    ['With a source', percent(data.sourceCoverage)],
    ['Stock queries answered', percent(data.answered)],
    ...Object.entries({ Stale: stale, Duplicates: duplicates, Vague: vague }).map(([name, n]) => [
      name,
      count(n),
    ]),
  ];
  const lines = [
    `${count(lessons, 'lesson')} in ${data.project ? oneLine(data.project, 300) : 'all projects'}`,
    lessons > 0 ? table(rows) : 'Next: shadow remember "…" --source FILE',
    ...(stale + duplicates + vague + unsourced > 0 ? ['Next: shadow memory hygiene'] : []),
    ...(drafts > 0 ? [`${count(drafts, 'draft')} waiting: shadow memory drafts`] : []),
  ];
  return { data, text: () => lines.join('\n') };
};

export const stats: Handler<Scope> = async ({ args: [projectDir], options: { allProjects }, shadow }) => {
  const data = await shadow.memoryStats({ projectDir, allProjects });
  const counts = { States: data.states, Agents: data.agents, Categories: data.categories, Tags: data.tags };
  const rows = Object.entries(counts)
    .filter(([, list]) => list.length > 0)
    .map(([title, list]) => [
      title,
      list
        .slice(0, 10)
        .map((one) => `${oneLine(one.name, 30)} ${count(one.count)}`)
        .join(', '),
    ]);
  const head = `${count(data.lessons, 'lesson')} in ${count(data.projects, 'project')}, ${count(data.lastWeek)} from the last week`;
  return { data, text: () => `${head}\n${table(rows)}`.trim() };
};

export const hygiene: Handler<Scope> = async ({ args: [projectDir], options: { allProjects }, shadow }) => {
  const data = await shadow.memoryHygiene({ projectDir, allProjects });
  const lines = data
    .slice(0, SHOWN)
    .map(({ kind, id, content, detail, fix }) =>
      [
        `${paint('cyan', shortId(id))}  ${oneLine(content)}`,
        `${paint('yellow', kind)}: ${oneLine(detail, 300)}`,
        fix,
      ].join('\n          '),
    );
  if (data.length > SHOWN) lines.push(`${count(data.length - SHOWN, 'more finding')}: add --json.`);
  return { data, text: () => lines.join('\n') || done('Nothing to put right') };
};

export const evaluate: Handler<Scope & { queries?: string; file?: string; limit?: string }> = async ({
  args: [projectDir],
  options,
  shadow,
}) => {
  const typed = options.queries?.split('|').flatMap((query) => (query.trim() ? { query: query.trim() } : []));
  const queries = options.file === undefined ? typed : [...(typed ?? []), ...readTrials(options.file)];
  const data = await shadow.memoryEval({
    projectDir,
    allProjects: options.allProjects,
    queries,
    limit: numberOf(options.limit),
  });
  const rows = data.queries
    .slice(0, SHOWN)
    .map(({ query, hits, recall }) => [oneLine(query, 70), hits.length, recall?.toFixed(2) ?? '']);
  const verdict =
    data.recall === null
      ? 'Whether the hits are right is unknown: give expected ids with --file.'
      : `Recall@${data.limit} ${data.recall.toFixed(3)}, MRR ${data.mrr?.toFixed(3)}`;
  const summary = `${percent(data.answered)} of the queries found something, and ${percent(data.sourced)} of the hits have a source.`;
  return {
    data,
    text: () =>
      [table(rows, ['QUERY', 'HITS', data.recall === null ? '' : 'RECALL']), summary, verdict].join('\n'),
  };
};

function readTrials(path: string): Trial[] {
  return readUtf8(path)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      if (line.trim() === '') return [];
      const { query, expected = [] } = parseObject(line) ?? {};
      if (typeof query === 'string') return { query, expected: [expected].flat() as string[] };
      const hint = 'write each line as {"query": "…", "expected": ["ID"]}';
      throw new ShadowError('INPUT_UNREADABLE', `line ${index + 1} of ${path} has no query`, hint);
    });
}

export const trainPack: Handler<FilterOptions & { minQuality?: string; output?: string }> = async ({
  args: [projectDir],
  options,
  shadow,
}) => {
  const { output } = options;
  const data = await shadow.trainPack({
    ...filtersOf(options),
    projectDir,
    minQuality: numberOf(options.minQuality),
  });
  if (data.stale > 0) warn(`Left out ${count(data.stale, 'stale lesson')}: see shadow memory hygiene`);
  const lines = (): string[] => data.rows.map((row) => JSON.stringify(row));
  if (output === undefined) return { data, text: () => lines().join('\n') };
  replaceFile(
    output,
    lines().map((line) => `${line}\n`),
  );
  const text = (): string => done(`Wrote ${count(data.rows.length, 'example')} to ${oneLine(output, 300)}`);
  return {
    data: { path: resolve(output), written: data.rows.length, total: data.total, stale: data.stale },
    text,
  };
};
