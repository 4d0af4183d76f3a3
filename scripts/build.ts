// Builds dist/: the library, the command, the hook, the Action and the pages. `--types` adds the declarations.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { bundlePageScript } from '../src/teach/browser/page-script.ts';
import { buildDashboard } from './build-dashboard.ts';
import { buildVerifyPage } from './build-page.ts';
import { licensesOf } from './licenses.ts';

/** Users have no esbuild, so they get the script for pages ready made. */
const readyPageScript: Plugin = {
  name: 'page-script',
  setup: (plugin) =>
    plugin.onLoad({ filter: /page-script\.ts$/ }, () => ({
      contents: `import { readFileSync } from 'node:fs';
        let script;
        export const pageScript = () => (script ??= readFileSync(import.meta.dirname + '/teach-page.js', 'utf8'));`,
    })),
};

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  // jsonc-parser's CommonJS build cannot be bundled.
  mainFields: ['module', 'main'],
  // The first reads its own files as it runs, and the second is an option of pg that is not used.
  external: ['playwright-core', 'pg-native'],
  plugins: [readyPageScript],
  metafile: true,
  legalComments: 'none',
} satisfies BuildOptions;

/** Large libraries that few commands need. Each is a bundle of its own, under the last part of its name. */
const APART = {
  asn1: 'src/evidence/outside/asn1.ts',
  'mcp-sdk': 'src/mcp/mcp-sdk.ts',
  'model-sdk': 'src/model-sdk.ts',
  'pg-driver': 'src/ledger/postgres/pg-driver.ts',
  pino: 'pino',
  'prom-client': 'prom-client',
  protobufjs: 'protobufjs',
  re2js: 're2js',
  yaml: 'yaml',
};

rmSync('dist', { recursive: true, force: true });

await build({
  ...common,
  entryPoints: {
    index: 'src/index.ts',
    action: 'src/action/main.ts',
    apart: 'src/http/apart-main.ts',
  },
  format: 'esm',
  splitting: true,
  // Bundled CommonJS libraries still `require` Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
});

// Node starts one CommonJS file several times sooner than many ES modules.
const programs = await build({
  ...common,
  entryPoints: {
    cli: 'src/cli/start.ts',
    'cli-main': 'src/cli/main.ts',
    hook: 'src/hook/start.ts',
    'hook-main': 'src/hook/main.ts',
    'turn-main': 'src/hook/turn.ts',
    'brief-main': 'src/hook/brief.ts',
    ...APART,
  },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  minify: true,
  lineLimit: 500,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  write: false,
  plugins: [
    readyPageScript,
    {
      name: 'apart',
      setup: (plugin) =>
        plugin.onResolve({ filter: new RegExp(Object.keys(APART).join('|')) }, ({ kind, path }) => {
          const name = basename(path, '.ts');
          const isApart = kind !== 'entry-point' && Object.hasOwn(APART, name);
          return isApart ? { path: `./${name}`, external: true } : undefined;
        }),
    },
  ],
});
for (const { path, text } of programs.outputFiles) {
  const mode = text.startsWith('#!') ? 0o755 : 0o644;
  writeFileSync(path, /\b(cli|hook)\.cjs$/.test(path) ? text : asPrecompiled(text), { mode });
}

writeFileSync('dist/verify.html', await buildVerifyPage());
const pageScript = bundlePageScript();
writeFileSync('dist/teach-page.js', pageScript.text);
const dashboard = await buildDashboard('dist/dashboard');
const inputs = { ...programs.metafile.inputs, ...pageScript.metafile.inputs, ...dashboard.inputs };
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licensesOf({ inputs, outputs: {} }));

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'tsconfig.types.json'], { stdio: 'inherit' });
}

/** As src/precompiled.ts expects it. ASCII is read faster, and esbuild leaves regular expressions unescaped. */
function asPrecompiled(code: string): string {
  const ascii = code.replace(
    /[\x80-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `(function (module, exports, require, __dirname) {${ascii}})\n// ${hash('sha256', ascii)}`;
}
