// Statistics of return series, for analysts. They bear on no verdict.
import { ShadowError } from '../error.ts';
import { mean } from './engine/risk.ts';

/** Null where a series does not vary. */
export function correlations(
  series: Record<string, number[]>,
): Record<string, Record<string, number | null>> {
  const entries = Object.entries(series);
  const rowOf = (one: number[]): [string, number | null][] =>
    entries.map(([name, other]) => {
      const spread = Math.sqrt(covariance(one, one) * covariance(other, other));
      return [name, spread > 0 ? covariance(one, other) / spread : null];
    });
  return Object.fromEntries(entries.map(([name, one]) => [name, Object.fromEntries(rowOf(one))]));
}

/** The least-squares line of an asset's returns on the market's. */
export function regression(
  asset: number[],
  market: number[],
): Record<'alpha' | 'beta' | 'residual_std', number> {
  const beta = covariance(asset, market) / covariance(market, market);
  if (!Number.isFinite(beta))
    throw new ShadowError('INPUT_INVALID', "the market's returns do not vary", 'give others');
  const alpha = mean(asset) - beta * mean(market);
  const residuals = asset.map((value, i) => value - alpha - beta * (market[i] as number));
  return { beta, alpha, residual_std: Math.sqrt(covariance(residuals, residuals)) };
}

function covariance(one: number[], other: number[]): number {
  if (one.length !== other.length)
    throw new ShadowError('INPUT_INVALID', 'the series differ in length', 'align them');
  // Measured from the first value, a constant series gives exactly 0.
  const centred = (values: number[]): number[] => {
    const shifted = values.map((value) => value - (values[0] as number));
    const centre = mean(shifted);
    return shifted.map((value) => value - centre);
  };
  const left = centred(one);
  const right = centred(other);
  return mean(left.map((value, i) => value * (right[i] as number)));
}
