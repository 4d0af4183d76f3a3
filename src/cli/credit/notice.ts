import { ShadowError } from '../../error.ts';
import type { Handler } from '../command.ts';
import { done, oneLine, warn } from '../terminal.ts';

const NEEDED = ['creditor', 'creditorAddress', 'creditorPhone', 'agency', 'agencyAddress'] as const;

type Options = Record<(typeof NEEDED)[number], string> & {
  output?: string;
  html?: boolean;
  keyFactors?: string;
};

export const notice: Handler<Options> = async ({
  args: [id = ''],
  options: { json, ...options },
  shadow,
}) => {
  const absent = NEEDED.filter((name) => !options[name]?.trim());
  if (absent.length > 0) {
    const flags = absent.map((name) => `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}`);
    const hint = 'Appendix A to 12 CFR 1002 says which agency oversees which creditor';
    throw new ShadowError(
      'USAGE',
      `a notice must name the creditor and its agency: give ${flags.join(', ')}`,
      hint,
    );
  }
  const { output, html = /\.html?$/i.test(output ?? '') } = options;
  const keyFactors = options.keyFactors?.split(';').filter((factor) => factor.trim());
  const data = await shadow.creditNotice({ ...options, id, html, keyFactors });
  if (!json) warn(...data.warnings);
  const hash = html ? data.html_sha256 : data.sha256;
  const written = done(`Wrote ${oneLine(output ?? '', 400)}, and recorded its SHA-256: ${hash}`);
  // The last line break is printed for us, and the output must be the very bytes that were hashed.
  return { data, text: () => (output === undefined ? (html ? data.html : data.text).slice(0, -1) : written) };
};
