import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { JsonObject } from '../../src/json.ts';
import { members } from '../../src/record/replay/recorded.ts';
import type { Step } from '../../src/record/replay/steps.ts';
import { type Totals, toTotals } from '../../src/record/replay/totals.ts';
import { Facts, type Figure, Figures } from '../text/facts.tsx';
import { duration, moment, number, oneLine } from '../text/format.ts';
import { Folded } from '../text/text.tsx';

export function Summary({ header, steps }: { header: JsonObject; steps: readonly Step[] }): VNode {
  const totals = useMemo(() => toTotals(steps), [steps]);
  return (
    <div class="summary">
      <Figures figures={figuresOf(totals)} />
      <Particulars header={header} totals={totals} />
    </div>
  );
}

export function Particulars({ header, totals }: { header: JsonObject; totals: Totals }): VNode {
  const { from, to, files, tokens } = totals;
  const { name, version } = members(header.agent);
  const declared = Array.isArray(header.models) ? header.models.map((model) => members(model).model_id) : [];
  const models = [...new Set([...declared, ...totals.models])];
  return (
    <Facts
      facts={{
        Agent: `${oneLine(name)} ${version === 'unknown' ? '' : oneLine(version)}`.trim(),
        Model: oneLine(models.map(oneLine).join(', ')),
        Project: oneLine(totals.project),
        Time: from !== undefined && to !== undefined && `${moment(from)}, for ${duration(to - from)}`,
        Session: oneLine(header.session_id),
        Tokens:
          tokens &&
          `${number(tokens.input)} in, ${number(tokens.output)} out, ` +
            `${number(tokens.cacheRead)} read from cache, ${number(tokens.cacheWrite)} written to it`,
        'Files changed': files.length > 0 && (
          <Folded items={files} limit={5} noun="file">
            {(paths) =>
              paths.map((path) => (
                <div key={path} class="mono">
                  {oneLine(path)}
                </div>
              ))
            }
          </Folded>
        ),
      }}
    />
  );
}

export function figuresOf({
  prompts,
  toolCalls,
  failed,
  denied,
  flags,
  subagents,
  files,
  mayMissFiles,
}: Totals): Figure[] {
  const atLeast = files.length > 0 ? `${number(files.length)}+` : 'Unknown';
  const ifAny = (label: string, amount: number, tone?: string): Figure[] =>
    amount > 0 ? [[label, number(amount), tone]] : [];
  return [
    ['Prompts', number(prompts)],
    ['Tool calls', number(toolCalls)],
    ['Files changed', mayMissFiles ? atLeast : number(files.length)],
    ['Failures', number(failed), failed > 0 ? 'red' : undefined],
    ...ifAny('Denied', denied, 'amber'),
    ...ifAny('Guard flags', flags, 'amber'),
    ...ifAny('Subagents', subagents),
  ];
}
