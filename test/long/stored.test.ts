// A kind of event or a format that is in no stored sample could stop opening, and no test would show it.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { EVENT_TYPES } from '../../src/evidence/format.ts';
import { MIGRATIONS as TEAM_MIGRATIONS } from '../../src/ledger/postgres/schema.ts';
import { MIGRATIONS, versionOf } from '../../src/ledger/schema.ts';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { storedOf, unpack } from '../stored/archive.ts';
import { describeWith, scratch } from '../support/needs.ts';
import { POSTGRES_REMEDY, postgresBin } from '../support/postgres.ts';
import { ROOT } from '../support/shadow.ts';

/** Every dotted `type` that the source gives an object. The compiler spells out those like `key.${name}`. */
function ownTypes() {
  const paths = globSync('src/**/*.ts', { cwd: ROOT, absolute: true });
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const program = ts.createProgram(paths, ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options);
  const checker = program.getTypeChecker();
  const found = new Set();
  const visit = (node) => {
    const text = ts.isTemplateExpression(node) ? node.head.text : ts.isStringLiteral(node) && node.text;
    const isType = () => node.parent.name?.text === 'type' || isPattern(checker.getContextualType(node));
    if (/^[a-z]+\.[a-z_.]*$/.test(text) && isType()) {
      const type = checker.getBaseConstraintOfType(checker.getTypeAtLocation(node));
      for (const each of type?.types ?? [type]) found.add(each?.value ?? node.text ?? node.getText());
    }
    ts.forEachChild(node, visit);
  };
  for (const path of paths) visit(program.getSourceFile(path));
  return [...found];
}

const isPattern = (type) => type?.flags & ts.TypeFlags.TemplateLiteral;

function contentsOf(name) {
  const folder = scratch();
  unpack(name, folder);
  const db = openDatabase(join(folder, '.shadow/ledger.db'), { timeout: 0 });
  const [events, format] = [db.prepare('SELECT type FROM events').all(), versionOf(db)];
  db.close();
  const dump = join(folder, 'team.dump');
  const rows = (table) => (existsSync(dump) ? rowsIn(dump, table) : []);
  const types = [...events, ...rows('events')].map(({ type }) => type);
  return { types, format, teamFormat: rows('migrations').length };
}

function rowsIn(dump, table) {
  const args = ['--data-only', '--table', table, '--file', '-', dump];
  const text = execFileSync(join(postgresBin, 'pg_restore'), args, { encoding: 'utf8' });
  const [, names, lines] = /^COPY \S+ \((.*?)\) FROM stdin;\n(.*?)\n\\\.$/ms.exec(text);
  const rowOf = (cells) => Object.fromEntries(names.split(', ').map((name, at) => [name, cells[at]]));
  return lines.split('\n').map((line) => rowOf(line.split('\t')));
}

describeWith(postgresBin, POSTGRES_REMEDY, 'the stored samples', () => {
  const samples = () => ['home', 'team'].flatMap(storedOf).map(contentsOf);

  test('hold every type of event that the source can write', () => {
    const types = [...EVENT_TYPES, ...ownTypes()];
    expect(types).toEqual(
      expect.arrayContaining(['board.import', 'key.rotate', 'memory.share', 'team.erase']),
    );
    const held = samples().flatMap((sample) => sample.types);
    expect(types.filter((type) => !held.includes(type))).toEqual([]);
  });

  test('have the present formats of a ledger and of a team', () => {
    expect(samples()).toContainEqual(
      expect.objectContaining({ format: MIGRATIONS.length, teamFormat: TEAM_MIGRATIONS.length }),
    );
  });
});
