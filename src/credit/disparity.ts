// Compares outcomes between groups. Groups are supplied afterwards, and never reach a verdict or the ledger.
import { ShadowError } from '../error.ts';
import { mean } from './engine/risk.ts';

export interface Approvals {
  decided: number;
  approved: number;
}

export interface GroupRate extends Approvals {
  group: string;
  rate: number;
  /** Against the group with the highest rate. Null if no group had an approval. */
  ratio: number | null;
  belowFourFifths: boolean;
}

export interface ImpactRatio {
  air: number | null;
  protected_rate: number | null;
  reference_rate: number | null;
  four_fifths_violation: boolean | null;
  reason?: string;
}

/** Takes each loan's group, and whether it was approved. */
export function ratesByGroup(loans: Iterable<[group: string, isApproved: boolean]>): GroupRate[] {
  const groups = new Map<string, Approvals>();
  for (const [group, isApproved] of loans) {
    const { decided, approved } = groups.get(group) ?? { decided: 0, approved: 0 };
    groups.set(group, { decided: decided + 1, approved: approved + Number(isApproved) });
  }
  const rates = [...groups]
    .map(([group, counts]) => ({ group, ...counts, rate: counts.approved / counts.decided }))
    .sort((a, b) => b.rate - a.rate);
  const [best] = rates;
  return rates.map((one) => {
    const ratio = best?.approved ? ratioOf(one, best) : null;
    return { ...one, ratio, belowFourFifths: ratio !== null && ratio < 0.8 };
  });
}

/** Outcomes are 1 for approved and 0 for not. */
export function impactRatio(protectedOutcomes: number[], referenceOutcomes: number[]): ImpactRatio {
  const countsOf = (outcomes: number[]): Approvals => ({
    decided: outcomes.length,
    approved: outcomes.filter(Boolean).length,
  });
  const rateOf = ({ decided, approved }: Approvals): number | null =>
    decided > 0 ? approved / decided : null;
  const group = countsOf(protectedOutcomes);
  const reference = countsOf(referenceOutcomes);
  const rates = { protected_rate: rateOf(group), reference_rate: rateOf(reference) };
  if (group.decided === 0 || reference.approved === 0) {
    const reason = 'a group is empty, or the reference group has no approval';
    return { air: null, ...rates, four_fifths_violation: null, reason };
  }
  const air = ratioOf(group, reference);
  return { air, ...rates, four_fifths_violation: air < 0.8 };
}

/** Cohen's d, with the pooled sample standard deviation. */
export function meanDifference(
  protectedValues: number[],
  referenceValues: number[],
): Record<string, number | boolean> {
  const squares = (values: number[], centre = mean(values)): number =>
    values.reduce((sum, value) => sum + (value - centre) ** 2, 0);
  const freedom = protectedValues.length + referenceValues.length - 2;
  const pooled = Math.sqrt((squares(protectedValues) + squares(referenceValues)) / freedom);
  const protected_mean = mean(protectedValues);
  const reference_mean = mean(referenceValues);
  const smd = (protected_mean - reference_mean) / pooled;
  if (Number.isFinite(smd))
    return { smd, protected_mean, reference_mean, pooled_stdev: pooled, concerning: Math.abs(smd) > 0.2 };
  throw new ShadowError('INPUT_INVALID', 'a group is empty, or the values do not vary', 'give more outcomes');
}

/** One division of whole numbers, so that exactly four fifths is not rounded to just below. */
function ratioOf(group: Approvals, reference: Approvals): number {
  return (group.approved * reference.decided) / (group.decided * reference.approved);
}
