import { ShadowError } from '../error.ts';
import { readText } from '../files.ts';
import { isGuessable } from '../http/access.ts';
import { type Door, type RunningServer, type ServerOptions, startServer } from '../http/server.ts';
import type { RunningReplica } from '../http/team/server.ts';
import { isLoopback } from '../loopback.ts';
import type { Handler } from './command.ts';
import { databaseOf, refuseWithoutDatabase } from './database.ts';
import { printable } from './terminal.ts';

/** Where OTLP/HTTP exporters look by default. */
const DEFAULT_PORT = '4318';
const LOG_LEVELS = ['debug', 'info', 'warn', 'error'];

export interface Address {
  port?: string;
  host?: string;
  allowHost?: string;
}

interface Options extends Address {
  database?: string;
  tlsCert?: string;
  tlsKey?: string;
  rateLimit?: string;
  logLevel?: string;
  retain?: string;
}

export const serve: Handler<Options> = async ({ options }) => {
  const database = databaseOf(options);
  if (!database) refuseWithoutDatabase(options, 'tlsCert', 'tlsKey', 'rateLimit', 'logLevel', 'retain');
  const stopped = nextSignal();
  const server = await (database ? startForTeam(database, options) : start(options));
  process.stdout.write(`${options.json ? JSON.stringify({ url: server.url }) : server.url}\n`);
  await stopped;
  await server.close();
  return { data: undefined, text: () => '' };
};

export function start(address: Address, more?: Partial<ServerOptions>): Promise<RunningServer> {
  return startServer({ ...doorOf(address), warn: warnOnce(), ...more });
}

async function startForTeam(database: string, options: Options): Promise<RunningReplica> {
  const { tlsCert, tlsKey, rateLimit = '2000', logLevel = 'info', retain } = options;
  if ((tlsCert === undefined) !== (tlsKey === undefined)) {
    throw new ShadowError('USAGE', '--tls-cert and --tls-key go together', 'give both, or neither');
  }
  if (!/^[1-9]\d{0,8}$/.test(rateLimit)) {
    throw new ShadowError(
      'USAGE',
      `"${rateLimit}" is not a rate`,
      'give a whole number of requests a second',
    );
  }
  if (!LOG_LEVELS.includes(logLevel)) {
    throw new ShadowError('USAGE', `"${logLevel}" is not a level`, `give one of ${LOG_LEVELS.join(', ')}`);
  }
  if (retain !== undefined && !/^[1-9]\d{0,4} ?(h(ours?)?|d(ays?)?|w(eeks?)?)$/i.test(retain)) {
    throw new ShadowError('USAGE', `"${retain}" is not an age`, 'give hours, days or weeks, as in 90d');
  }
  const tls = tlsCert === undefined ? undefined : { cert: readText(tlsCert), key: readText(tlsKey ?? '') };
  const { startReplica } = await import('../http/team/server.ts');
  return startReplica({ ...doorOf(options), tls, database, rateLimit: Number(rateLimit), logLevel, retain });
}

function doorOf(address: Address): Door {
  const { port = DEFAULT_PORT, host = '127.0.0.1', allowHost = '' } = address;
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new ShadowError(
      'USAGE',
      `"${port}" is not a port`,
      'give a number up to 65535, or 0 for any free port',
    );
  }
  // Node would take an empty host, as from an unset variable, to mean every interface.
  if (host.trim() === '')
    throw new ShadowError('USAGE', '--host is empty', 'give an address, or leave the option out');

  const allowedHosts = allowHost.split(/[\s,]+/).filter(Boolean);
  const token = process.env.SHADOW_TOKEN?.trim() || undefined;
  // An allowed name is that of a proxy, by which others reach even loopback.
  if (token && isGuessable(token) && ![host, ...allowedHosts].every(isLoopback)) {
    const cause = 'SHADOW_TOKEN could be guessed, and other machines can reach this server';
    const hint = 'unset it, or give 32 or more random characters, as from `openssl rand -hex 32`';
    throw new ShadowError('CONFIG_INVALID', cause, hint);
  }
  return { port: Number(port), host, allowedHosts, token };
}

/** A held ledger fails every request alike, so a warning is not repeated within a minute. */
function warnOnce(): (text: string) => void {
  let last = { text: '', at: 0 };
  return (text) => {
    if (text === last.text && Date.now() - last.at < 60_000) return;
    last = { text, at: Date.now() };
    process.stderr.write(`! ${printable(text)}\n`);
  };
}

/** A second signal ends the process at once, as it would have without this. */
export function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}
