// The two scripts in SHADOW_HOME/bin that hosts call. Their paths never change, so neither do hosts' settings.
import { join } from 'node:path';

type Shell = 'sh' | 'powershell' | 'cmd';

export class Launchers {
  /** For starting without a shell: `hook HOST`. */
  readonly hook: string;
  readonly shadow: string;
  /** The one in which most hosts run a hook on this system. */
  readonly shell: Shell;
  readonly #posixHook: string;

  constructor(home: string, platform: NodeJS.Platform) {
    const suffix = platform === 'win32' ? '.cmd' : '';
    const hook = join(home, 'bin', 'shadow-hook');
    this.hook = hook + suffix;
    this.shadow = join(home, 'bin', `shadow${suffix}`);
    this.shell = platform === 'win32' ? 'powershell' : 'sh';
    this.#posixHook = platform === 'win32' ? hook.replaceAll('\\', '/') : hook;
  }

  get mcp(): { command: string; args: string[] } {
    // Only cmd can start a `.cmd`. With `call` in front, it leaves the quotes around a path as they are.
    return this.shell === 'sh'
      ? { command: this.shadow, args: ['mcp'] }
      : { command: 'cmd', args: ['/d', '/c', 'call', this.shadow, 'mcp'] };
  }

  /** One shell string. It succeeds silently once SHADOW_HOME is gone: some hosts block a tool on any failure. */
  hookCommand(host: string, shell = this.shell): string {
    const path = this.#quotedHook(shell);
    if (shell === 'powershell') return `if (Test-Path -LiteralPath ${path}) { & ${path} ${host} }`;
    if (shell === 'cmd') return `if exist ${path} ${path} ${host}`;
    return `[ ! -x ${path} ] || exec ${path} ${host}`;
  }

  areCalledBy(text: string): boolean {
    return this.isHookCalledBy(text) || spells(text, this.shadow);
  }

  isHookCalledBy(text: string): boolean {
    return [this.hook, this.#quotedHook('sh'), this.#quotedHook('powershell')].some((path) =>
      spells(text, path),
    );
  }

  #quotedHook(shell: Shell): string {
    if (shell === 'sh') return quote(this.#posixHook);
    return shell === 'cmd' ? `"${this.hook}"` : `'${this.hook.replaceAll("'", "''")}'`;
  }
}

function spells(text: string, path: string): boolean {
  return text.includes(path) || text.includes(JSON.stringify(path).slice(1, -1));
}

/** One word for a POSIX shell. A `$` is parted from what follows, since some hosts expand `$NAME` themselves. */
export function quote(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''").replaceAll('$', () => "$''")}'`;
}

export interface Target {
  home: string;
  node: string;
  runtime: string;
}

/** Each launcher's text, by its file name. */
export function launcherScripts(target: Target, platform: NodeJS.Platform): Record<string, string> {
  const posix = { 'shadow-hook': posixScript(target, true), shadow: posixScript(target, false) };
  if (platform !== 'win32') return posix;
  return { ...posix, 'shadow-hook.cmd': batchScript(target, true), 'shadow.cmd': batchScript(target, false) };
}

const NOTICE = 'Written by shadow attach, and replaced on every upgrade.';
const BROKEN = 'shadow: Node or the runtime is gone. Run shadow attach again.';

const entryOf = (runtime: string, isHook: boolean): string => join(runtime, isHook ? 'hook.cjs' : 'cli.cjs');

/** Extra certificates slow Node's start, and only the command may need them. */
const unwanted = (isHook: boolean): string[] => ['NODE_OPTIONS', ...(isHook ? ['NODE_EXTRA_CA_CERTS'] : [])];

/** Only built-in commands come before `exec`, so nothing is forked. */
function posixScript({ home, node, runtime }: Target, isHook: boolean): string {
  const giveUp = isHook ? 'exit 0' : `{ echo '${BROKEN}' >&2; exit 1; }`;
  return `#!/bin/sh
# ${NOTICE}
export SHADOW_HOME=${quote(home)}
unset ${unwanted(isHook).join(' ')}
node=${quote(node)}
entry=${quote(entryOf(runtime, isHook))}
[ -x "$node" ] || node=node
command -v "$node" >/dev/null && [ -r "$entry" ] || ${giveUp}
exec "$node" "$entry" "$@"
`;
}

function batchScript({ home, node, runtime }: Target, isHook: boolean): string {
  const giveUp = isHook ? 'exit /b 0' : `(echo ${BROKEN} 1>&2 & exit /b 1)`;
  const set = (name: string, value = ''): string => `set "${name}=${value.replaceAll('%', '%%')}"`;
  return [
    '@echo off',
    `rem ${NOTICE}`,
    'setlocal',
    // The paths below are UTF-8, and a bare `node` must not be looked for in the project's folder.
    'chcp 65001 >nul <nul',
    set('NoDefaultCurrentDirectoryInExePath', '1'),
    set('SHADOW_HOME', home),
    ...unwanted(isHook).map((name) => set(name)),
    set('node', node),
    set('entry', entryOf(runtime, isHook)),
    `if not exist "%node%" (set "node=node" & where /q node || ${giveUp})`,
    `if not exist "%entry%" ${giveUp}`,
    '"%node%" "%entry%" %*',
    '',
  ].join('\r\n');
}
