import { looksGenerated } from '../randomness.ts';
import type { Rule } from '../scanner.ts';
import { matchEnd } from '../spans.ts';

/** The start of a word, which may follow `\n`, `%3D`, `\u003d` or a terminal's colour code. */
const WORD_START = /(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\\u[\da-f]{4}|\[[\d;]{1,12}m)/y;
const REST = /[\w-]*/y;
const DOTTED_REST = /[\w.+/=~-]*[\w+/=~-]|/y;
const WRAPPED_BASE64 = /[A-Za-z\d+/=]*(?:(?:\r?\n[A-Za-z\d+/=]{40,}){1,200}(?:\r?\n[A-Za-z\d+/]+=+)?)?/y;

/** `head` matches a bounded start that proves the shape; `rest` then takes the token to its end. */
function shape(cues: string, head: RegExp, rest = REST): Rule {
  return {
    cues: cues.split(' '),
    find(text, at) {
      const headEnd = matchEnd(WORD_START, text, at) < 0 ? -1 : matchEnd(head, text, at);
      if (headEnd < 0) return undefined;
      return [[at, matchEnd(rest, text, headEnd)]];
    },
  };
}

/** A secret known by the text before it, which stays. */
function after(cues: string, lead: RegExp, minLength: number): Rule {
  return {
    cues: cues.split(' '),
    find(text, at) {
      const start = matchEnd(lead, text, at);
      if (start < 0) return undefined;
      const end = matchEnd(DOTTED_REST, text, start);
      return looksGenerated(text.slice(start, end), minLength) ? [[start, end]] : undefined;
    },
  };
}

export const tokens: readonly Rule[] = [
  // Private keys without their armour (PKCS #1 and #8, SEC 1, OpenSSH), or with it and encoded again
  shape(
    'MII MIG MC4C MHcC',
    /M(?:II[\w+/]{2}[AQgw]IBA[AD]|IG[\w+/]AgEAM|C4CAQAwBQYDK2V|HcCAQEE)/y,
    WRAPPED_BASE64,
  ),
  shape('b3Bl', /b3BlbnNzaC1rZXktdjE/y, WRAPPED_BASE64),
  shape('LS0t', /LS0tLS1CRUdJTi\w{0,20}(?:UFJJVkFURSBL|SSVZBVEUgS0VZ|UklWQVRFIEtF)/y, WRAPPED_BASE64),
  // Docker's credentials file, as Kubernetes stores it
  shape('eyJh', /eyJhdXRocyI6/y, WRAPPED_BASE64),
  // AWS access key ids and Bedrock keys
  shape('AKIA ASIA ABIA ACCA', /A[A-Z]{3}[A-Z\d]{16}(?![A-Za-z\d+])/y),
  shape('ABSK', /ABSKQmVkcm9ja0FQSUtleS/y, DOTTED_REST),
  // GitHub
  shape('ghp_ gho_ ghu_ ghr_', /gh._\w{0,16}[A-Za-z\d]{20}/y),
  shape('ghs_', /ghs_(?:[A-Za-z\d]{20}|\d{1,12}_eyJ)/y, DOTTED_REST),
  shape('github_pat_', /github_pat_[A-Za-z\d]{20}/y),
  // GitLab
  shape(
    'glpat- gldt- glrt- glrtr- glcbt- glptt- glft- glimt- gloas- glsoat- glagent-',
    /gl[a-z]+-[\w-]{20}/y,
    DOTTED_REST,
  ),
  // Slack and Discord
  shape('xox xapp- xwfp-', /(?:xox[a-z]|xoxe\.xox[bp]|xapp|xwfp)-\d[A-Za-z\d-]{8}/y),
  after('slack.com/', /slack\.com\/(?:services|workflows|triggers)\/(?=T)/y, 20),
  after('/webhooks/', /(?<=discord(?:app)?\.com\/api)\/webhooks\/\d{1,20}\//y, 20),
  // Stripe
  shape('sk_ rk_', /[sr]k_(?:(?:live|test|prod|org)_[A-Za-z\d]{10}|[A-Za-z\d]{32})/y),
  shape('whsec_', /whsec_[A-Za-z\d+/]{20}/y, DOTTED_REST),
  // Google
  shape('AIza', /AIza[\w-]{30}/y),
  shape('ya29.', /ya29\.[\w.-]{20}/y, DOTTED_REST),
  shape('GOCSPX-', /GOCSPX-[\w-]{20}/y),
  // OpenAI, Anthropic, and those that copy their prefix
  shape('sk-', /sk-(?:(?:proj|svcacct|admin|ant|or-v1)-[\w-]{16}|(?:[a-z]{2,8}-)?[A-Za-z\d]{20})/y),
  // Hugging Face, Groq, xAI, Perplexity, Replicate
  shape('hf_ gsk_ xai- pplx- r8_', /[a-z\d]+[_-][A-Za-z\d]{30}/y),
  // npm, PyPI, RubyGems, Docker Hub
  shape('npm_ rubygems_ shdw_', /[a-z]+_[A-Za-z\d]{36}/y),
  shape('pypi-', /pypi-Ag[\w-]{30}/y),
  shape('dckr_', /dckr_[po]at_[\w-]{20}/y),
  // NVIDIA, Tavily, Pinecone, LangSmith, Atlassian, Postman, Doppler, Square, Figma, Netlify, Pulumi
  shape(
    'nvapi- tvly- pcsk_ lsv2_ ATATT PMAK- dp.st. dp.pt. sq0atp- sq0csp- figd_ nfp_ pul-',
    /(?=[\w.-]{0,60}[A-Za-z\d]{20})(?=[\w.-]{4,60}\d)[\w.-]{28}/y,
    DOTTED_REST,
  ),
  // Notion's older tokens, Mailgun
  shape('secret_ key-', /secret_[A-Za-z\d]{43}\b|(?<!-)key-[a-f\d]{32}\b/y),
  // Resend
  shape('re_', /re_[A-Za-z\d]{8}_(?=[A-Za-z]{0,23}\d)[A-Za-z\d]{24}\b/y),
  // SendGrid
  shape('SG.', /SG\.[\w-]{16,32}\.[\w-]{16}/y),
  // Shopify, DigitalOcean, Databricks
  shape('shpat_ shpca_ shppa_ shpss_ dop_v1_ doo_v1_ dor_v1_', /\w{6,7}[a-f\d]{32}/y),
  shape('dapi', /dapi[a-f\d]{32}/y),
  // Vault, Linear, Notion, Supabase, Grafana, Sentry, Tailscale, age
  shape('hvs. hvb.', /hv.\.[\w-]{24}/y),
  shape('lin_api_ ntn_ sbp_ glsa_', /[a-z_]{4,8}[A-Za-z\d]{32}/y),
  shape('sb_secret_ sntrys_ sntryu_ tskey-', /(?=[\w-]{0,40}\d)[a-z][\w-]{30}/y, DOTTED_REST),
  shape('AGE-SECRET-KEY-', /AGE-SECRET-KEY-[A-Z\d-]{50}/y),
  // JSON Web Tokens: the header is base64 for `{"`
  shape(
    'eyJ',
    /(?<!eyJ[\w-]{0,64}[_-])eyJ[\w-]{8,4000}\.(?:ey[\w-]|[\w-]{0,700}\.[\w-]{16}\.)/y,
    DOTTED_REST,
  ),
  after('bearer', /bearer +/iy, 8),
];
