// Takes the secrets out of responses, and leaves their scripts able to run.
import { hash } from 'node:crypto';
import { parseObject } from '../../json.ts';
import type { Redactor } from '../../redact/index.ts';
import { looksGenerated } from '../../redact/randomness.ts';
import { scrubber, spells } from '../agent/scrub.ts';
import { tidy } from '../page/phrases.ts';
import { type Captured, headerOf } from './capture.ts';
import { fieldsOf } from './fields.ts';
import type { Exchange } from './responses.ts';

/** By the name of its environment variable. */
export type Secrets = Record<string, string>;

const KEPT_HEADERS = /^(?:content-type|content-disposition|location|refresh|access-control-.*)$/i;
const SCRIPT = /(<script\b[^>]{0,1000}>.*?(?:<\/script|$))/is;
/** A long quoted word, with the name before it. The rules for prose would take code apart. */
const LITERAL = /(?:\b\w{1,40}["']?\s?[:=]\s?)?(["'`])[\w.+/=:@?&%-]{12,4000}\1/g;
const TOKEN_FIELD =
  /<(?:input|meta)\b(?=[^>]{0,1000}(?:csrf|xsrf|tok|nonce|sess))[^>]{0,1000}\b(?:value|content)=["']?([\w.+/=:-]{16,})/gi;
const CHOICE =
  /<(?:option|input(?=[^>]{0,300}radio))\b[^>]{0,300}?\bvalue=["']?([^"'>]{1,100})|<option[^>]{0,300}>([^<]{1,100})/gi;
const TOKEN_COOKIE = /^[\w.-]{0,40}[cx]srf[a-z_.-]{0,40}=/i;

const slotOf = (name: string): string => `{{secret:${name}}}`;

/** Base64 that it is put in can still be decoded. */
const blank = (found: string): string => 'REDACTED'.padEnd(8 + (found.length % 4), 'A');

/** A password can be guessed from its plain hash. */
export function digestsOf(secrets: string[]): string[] {
  return ['md5', 'sha1', 'sha256', 'sha512']
    .flatMap((algorithm) => secrets.map((secret) => hash(algorithm, secret, 'buffer')))
    .flatMap((digest) => [
      digest.toString('hex'),
      digest.toString('hex').toUpperCase(),
      digest.toString('base64'),
    ]);
}

/** A typed secret leaves a slot, so that a page which shows or checks it behaves the same in the gate. */
export function censor(
  exchanges: Captured[],
  secrets: Secrets,
  redact: Redactor,
  typed: string[],
): Exchange[] {
  const scrubs = [
    ...Object.entries(secrets)
      .sort(([, one], [, other]) => other.length - one.length)
      .map(([name, value]) => scrubber([value], slotOf(name), blank)),
    scrubber([...digestsOf(Object.values(secrets)), ...exchanges.flatMap(tokensOf)], 'REDACTED', blank),
  ];
  const cookies = standInCookies(exchanges);
  const scrub = (text: string): string => scrubs.reduce((rest, next) => next(rest), text);
  const prose = (text: string): string => redact(text) as string;
  const code = (text: string): string => text.replace(LITERAL, prose);

  function bodyOf(exchange: Captured): string {
    const [type, body] = [headerOf(exchange, 'content-type'), scrub(exchange.body)];
    if (/javascript|css/i.test(type)) return code(body);
    const data = /json/i.test(type) ? parseObject(`{"data":${body}}`)?.data : undefined;
    if (data === undefined)
      return body
        .split(SCRIPT)
        .map((part, at) => (at % 2 ? code : prose)(part))
        .join('');
    const redacted = redact(data);
    return redacted === data ? body : JSON.stringify(redacted);
  }

  const bodies = exchanges.map(bodyOf);
  const isPlain = (text: string): boolean => prose(scrub(text)) === text;
  const known = new Set([...typed.map(tidy), ...bodies.flatMap(choicesIn)]);
  return exchanges.map((exchange, at) => ({
    method: exchange.method,
    carried: typed.filter((text) => isPlain(text) && spells(exchange.postData, text)),
    fields: fieldsOf(exchange).filter((field) => known.has(field[1]) && field.every(isPlain)),
    status: exchange.status,
    url: prose(scrub(exchange.url)),
    headers: exchange.headers
      .filter(({ name }) => KEPT_HEADERS.test(name))
      .map(({ name, value }) => ({
        name,
        value: prose(scrub(value)).replace(/charset=.*/i, 'charset=utf-8'),
      }))
      .concat(/html/i.test(headerOf(exchange, 'content-type')) ? cookies : []),
    body: bodies[at] as string,
  }));
}

const choicesIn = (page: string): string[] =>
  Array.from(page.matchAll(CHOICE), ([, value, label]) => tidy(value ?? label ?? ''));

/** A script that copies its form token from a cookie fails without one. */
function standInCookies(exchanges: Captured[]): Exchange['headers'] {
  const cookies = exchanges.flatMap(({ credentials }) => credentials.flatMap((header) => header.split('; ')));
  const names = cookies.flatMap((cookie) => TOKEN_COOKIE.exec(cookie)?.[0] ?? []);
  return [...new Set(names)].map((name) => ({ name: 'Set-Cookie', value: `${name}REDACTED; Path=/` }));
}

export function restore(exchanges: Exchange[], secrets: Secrets): Exchange[] {
  const filled = (text: string): string =>
    Object.entries(secrets).reduce((rest, [name, value]) => rest.replaceAll(slotOf(name), () => value), text);
  return exchanges.map((exchange) => ({ ...exchange, body: filled(exchange.body) }));
}

/** What the site gave this session: its cookies, its bearer tokens and those of its forms. */
function tokensOf({ credentials, body }: Captured): string[] {
  const inForms = [...body.matchAll(TOKEN_FIELD)].map(([, token]) => token as string);
  return [...credentials.flatMap((header) => header.split(/[\s;=]/)), ...inForms].filter((token) =>
    looksGenerated(token, 16),
  );
}
