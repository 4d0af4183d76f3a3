// The text of the script that is injected into pages. In dist/ this module is replaced by a read of its result.
import { join } from 'node:path';
import { buildSync, type Metafile } from 'esbuild';

export function bundlePageScript(): { text: string; metafile: Metafile } {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [join(import.meta.dirname, '../page/main.ts')],
    bundle: true,
    minify: true,
    platform: 'browser',
    target: 'es2023',
    write: false,
    metafile: true,
    legalComments: 'none',
  });
  return { text: outputFiles.map((file) => file.text).join(''), metafile };
}

let script: string | undefined;

/** src/teach/page/main.ts with all that it imports, as one self-contained statement. */
export function pageScript(): string {
  script ??= bundlePageScript().text;
  return script;
}
