// Keeps a test or a benchmark from reaching the real home folder or an installed AI host.
import { accessSync, constants, mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROGRAMS = `
  sh bash env git npm openssl unshare nsenter mount ip tar script strace
  basename cat curl dirname echo grep ls mkdir rm sed sleep touch uname`
  .trim()
  .split(/\s+/);
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

function locate(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Gives this process a HOME, a TMPDIR and a PATH in the empty folder `root`. */
export function isolateIn(root: string): void {
  const [bin, home, temp] = [join(root, 'bin'), join(root, 'home'), join(root, 'tmp')];
  for (const folder of [bin, home, temp]) mkdirSync(folder);

  symlinkSync(process.execPath, join(bin, 'node'));
  for (const program of PROGRAMS) {
    const path = locate(program);
    if (path) symlinkSync(path, join(bin, program));
  }

  process.env.SHADOW_TEST_BROWSER ??= BROWSERS.map(locate).find(Boolean) ?? '';
  for (const name of Object.keys(process.env)) {
    if (/^(CLAUDE|ANTHROPIC|CODEX|OPENAI|GEMINI|OPENCODE|XDG_|GIT_(?!SSL)|SHADOW_(?!TEST_))/.test(name)) {
      delete process.env[name];
    }
  }
  Object.assign(process.env, { HOME: home, USERPROFILE: home, TMPDIR: temp, PATH: bin });
}
