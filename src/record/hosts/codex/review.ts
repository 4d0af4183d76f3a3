// Codex runs a hook only once the user has reviewed it, and says nothing when it skips one. Shadow only reads that.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse } from '@decimalturn/toml-patch';
import { sha256 } from '#crypto';
import { messageOf } from '../../../error.ts';
import { followLinks, readText } from '../../../files.ts';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../json.ts';
import type { Check, Machine } from '../../setup/contract.ts';

export const REVIEW = "start codex, and trust Shadow's hooks when it asks or under /hooks";
const NAME = 'Codex review';

export function parseToml(text: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    // The whole message quotes the line, which may hold a secret.
    const { line } = error as { line?: number };
    throw new Error(`line ${line} is not valid TOML: ${messageOf(error).split('\n').at(-1)}`);
  }
}

export function reviewCheck(machine: Machine, hooksFile: string, configFile: string): Check {
  const failed = (detail: string, next: string): Check => ({ name: NAME, status: 'failed', detail, next });
  let config: JsonObject;
  try {
    config = parseToml(textIn(configFile));
  } catch (error) {
    return failed(`${configFile}: ${messageOf(error)}`, 'correct the file');
  }
  if (asObject(config.features).hooks === false) {
    return failed('hooks are turned off', `remove "hooks = false" under [features] in ${configFile}`);
  }
  const states = asObject(asObject(config.hooks).state);
  // Codex resolves the links in CODEX_HOME.
  const files = [hooksFile, join(followLinks(dirname(hooksFile)), basename(hooksFile))];
  const ours = ourHooks(machine, hooksFile);
  const skipped = ours.filter(({ place, hash }) =>
    files.every((file) => {
      const state = asObject(states[`${file}:${place}`]);
      return state.trusted_hash !== hash || state.enabled === false;
    }),
  );
  if (ours.length === 0) return failed(`${hooksFile} has no hook of Shadow's`, 'run shadow attach codex');
  if (skipped.length === 0) return { name: NAME, status: 'ok', detail: 'every hook is trusted' };
  const events =
    skipped.length === ours.length ? 'all of them' : skipped.map(({ event }) => event).join(', ');
  return failed(`Codex skips hooks that are unreviewed or turned off: ${events}`, REVIEW);
}

/** Trust is kept by a hook's place and the hash of its sorted fields: codex-rs/hooks/src/engine/discovery.rs. */
function ourHooks({ launchers }: Machine, file: string): { event: string; place: string; hash: string }[] {
  return Object.entries(asObject(parseObject(textIn(file))?.hooks)).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return asObjects(groups).flatMap(({ matcher, hooks }, group) =>
      asObjects(hooks).flatMap(({ async = false, command, statusMessage, timeout = 600, type }, index) => {
        if (!launchers.isHookCalledBy(asString(command) ?? '')) return [];
        const fields = {
          event_name: name,
          hooks: [{ async, command, statusMessage, timeout, type }],
          matcher,
        };
        return {
          event,
          place: `${name}:${group}:${index}`,
          hash: `sha256:${sha256(JSON.stringify(fields))}`,
        };
      }),
    );
  });
}

const textIn = (file: string): string => (existsSync(file) ? readText(file) : '');
