// Runs the `sh` and `js` examples of the manual, each page in order, in a project that has what they name.
// A command must exit 0, or as its comment says: `# exits 1`. A program must print each `// prints TEXT`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { describeWithOpenSsl, newAuthority } from '../anchors/authority.ts';
import { startRekor } from '../anchors/rekor-stand-in.ts';
import { folderOf, gefLines, unchainedLine } from '../guardclaw/support.ts';
import { publicKey } from '../library/support.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { CLI, newUser, ROOT } from '../support/shadow.ts';

/** These need an install, a browser, a site or a team, and their features' own tests set those up. */
const OTHER_PAGES = /(teach|team|sync)\.md$/;
const OTHER_COMMANDS = /^npm |^shadow (browse|teach|sync|memory (un)?share)\b|--witness/;

/** A page's own id or hash, and where the real one is printed. */
const PLACEHOLDERS = {
  '~k3t1': /^added (~\w+)/,
  '8e28131b': /Remembered as (\w+)/,
  '5f1c09d2': /memory approve (\w+)/,
  HASH: /Head +(\w+)/,
};

const CART = `${'// cart\n'.repeat(5)}export const total = (cents) => Math.round(cents * 1.2);\n${'// end\n'.repeat(3)}`;

function examplesIn(page) {
  const blocks = readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(sh|js)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, language, code]) => {
    if (language === 'js') return { program: code };
    // A command goes on over lines that are indented or close a quote.
    const commands = code.split(/\n(?![ }])/).filter((line) => line && !OTHER_COMMANDS.test(line));
    return commands.map((command) => ({ command }));
  });
}

/** A user in a repository, with a recorded session, its export, and the files that pages name. */
async function newReader() {
  const user = newUser();
  const cwd = folderOf({
    'src/cart.js': CART,
    'docs/deploy.md': 'Connect to the VPN first.\n',
    'package.json': '{ "scripts": { "test": "node src/cart.js" }, "type": "module" }',
    '.gitignore': 'node_modules\n',
    'agent.pem': publicKey,
    'acme.pem': publicKey,
    'ledger.jsonl': gefLines(3),
    '.guardclaw/ledger/day.jsonl': [unchainedLine()],
  });
  cpSync(join(ROOT, 'examples'), join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/shadow-ledger'), 'junction');
  const bin = folderOf({});
  writeFileSync(join(bin, 'shadow'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  writeFileSync(join(user.folder, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
  const env = { ...user.env, PATH: bin + delimiter + user.env.PATH, npm_config_update_notifier: 'false' };

  const session = claudeSession('3b0861a9', { cwd });
  const transcripts = join(user.folder, '.claude/projects/shop');
  mkdirSync(transcripts, { recursive: true });
  session.save(transcripts, [
    session.prompt('Fix the rounding for account 20417.'),
    session.call('write', 'Write', { file_path: join(cwd, 'src/cart.js'), content: CART }),
    session.result('write', 'done'),
    ...Array.from({ length: 10 }, (_, step) => session.say(`Step ${step}.`)),
  ]);

  /** Variables last from one command to the next. In a terminal, a question is answered with yes. */
  async function run(command, isInTerminal = false) {
    const script = `set -a; . ~/variables; ${command}\nstatus=$?; export -p > ~/variables; exit $status`;
    const [program, ...args] = isInTerminal ? ['script', '-qec', command, '/dev/null'] : ['sh', '-c', script];
    const child = spawn(program, args, { cwd, env });
    child.stdin.on('error', () => undefined).end(isInTerminal ? 'y\n' : '');
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, output: stdout + stderr };
  }

  /** On a free port, since the usual one may be taken. */
  async function serve() {
    const server = spawn(process.execPath, [CLI, 'serve', '--port', '0'], { cwd, env });
    onTestFinished(() => void server.kill());
    return String(await once(server.stdout, 'data')).trim();
  }

  writeFileSync(join(user.folder, 'variables'), '');
  const prepared = await run(`git init -q && git add -A && git commit -qm Start && echo >> docs/deploy.md &&
    shadow import ~/.claude && shadow export 3b0861a9 -o session.json && shadow keys show --pem > signer.pem`);
  expect(prepared.status, prepared.output).toBe(0);
  return { cwd, run, serve };
}

async function startWitnesses(cwd) {
  const authority = newAuthority();
  const tsa = await authority.serve();
  const rekor = await startRekor(1);
  writeFileSync(join(cwd, 'tsa-root.pem'), authority.root.pem);
  writeFileSync(join(cwd, 'rekor.pem'), rekor.pem);
  return { 'https://tsa.example/stamp': tsa.url, 'https://rekor.example': rekor.url };
}

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md') && !OTHER_PAGES.test(page) && examplesIn(page).length > 0,
);

describeWithOpenSsl('the examples', () => {
  test.each(pages)('of %s run', { timeout: 180_000 }, async (page) => {
    const { cwd, run, serve } = await newReader();
    const real = {};

    async function runProgram(program) {
      writeFileSync(join(cwd, 'example.mjs'), program);
      const printed = [...program.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => `${line}\n`);
      expect(await run('node example.mjs')).toEqual({ status: 0, output: printed.join('') });
    }

    async function runCommand(shown) {
      if (shown.includes('--tsa')) Object.assign(real, await startWitnesses(cwd));
      const command = Object.entries(real).reduce(
        (line, [ours, value]) => line.replaceAll(ours, value),
        shown,
      );
      for (const [url] of command.matchAll(/https?:\/\/[\w.:]+/g))
        expect(Object.values(real), 'an example may reach only what this test started').toContain(url);
      let { status, output } = await run(command);
      if (status !== 0 && /terminal|--yes/.test(output)) ({ status, output } = await run(command, true));
      expect(status, `${command}\n${output}`).toBe(Number(/# exits (\d)/.exec(shown)?.[1] ?? 0));
      for (const [ours, pattern] of Object.entries(PLACEHOLDERS)) {
        const [, value] = pattern.exec(output) ?? [];
        if (value) real[ours] ??= value;
      }
    }

    for (const { program, command } of examplesIn(page)) {
      if (program) await runProgram(program);
      else if (command.startsWith('shadow serve &')) real['http://127.0.0.1:4318'] = await serve();
      else await runCommand(command);
    }
  });
});
