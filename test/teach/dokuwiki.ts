// Debian's DokuWiki on loopback, with settings and data of its own, closed to all but one user.
import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { scratch } from '../support/needs.ts';
import { freePort } from '../support/port.ts';

const [PHP, PROGRAM, SETTINGS] = ['/usr/bin/php', '/usr/share/dokuwiki', '/etc/dokuwiki'];
const DATA = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');

export const hasDokuWiki = existsSync(PHP) && existsSync(PROGRAM);

export async function startDokuWiki(name, password) {
  const folder = scratch();
  const [conf, data, saves] = ['conf', 'data', 'saves'].map((part) => join(folder, part));
  cpSync(SETTINGS, conf, { recursive: true, filter: (path) => !/auth\.php$|local\.php$/.test(path) });
  for (const part of DATA) mkdirSync(join(data, part), { recursive: true });
  const settings = { savedir: data, useacl: 1, updatecheck: 0, dnslookups: 0, breadcrumbs: 0 };
  const files = {
    'local.php': `<?php $conf = json_decode('${JSON.stringify(settings)}', true) + $conf;`,
    'acl.auth.php': '* @ALL 0\n* @user 8\n',
    'users.auth.php': `${name}:${hash('md5', password)}:Ann Lee:ann@example.com:user\n`,
    // DokuWiki keeps no revision for a save that changes nothing, so each save is also noted as it arrives.
    'first.php': `<?php define('DOKU_MAIN_CONF', '${conf}/');
      if (isset($_POST['do']['save'])) file_put_contents('${saves}', $_POST['id'] . "\\n", FILE_APPEND);`,
  };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(conf, file), text);
  writeFileSync(saves, '');

  const host = `127.0.0.1:${await freePort()}`;
  const options = ['-d', `auto_prepend_file=${conf}/first.php`, '-d', `session.save_path=${data}/tmp`];
  const php = spawn(PHP, [...options, '-S', host, '-t', PROGRAM], { stdio: 'ignore' });
  onTestFinished(() => php.kill());
  const url = `http://${host}/doku.php`;
  await expect.poll(async () => (await fetch(url)).text(), { timeout: 30_000 }).toContain('Password');
  const linesOf = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return {
    url,
    saves: () => linesOf(saves),
    /** By page: its text, and the summary of each of its revisions. */
    pages: () =>
      Object.fromEntries(
        readdirSync(join(data, 'pages')).map((file) => {
          const page = file.replace('.txt', '');
          const summaries = linesOf(join(data, 'meta', `${page}.changes`)).map((line) => line.split('\t')[5]);
          return [page, { text: readFileSync(join(data, 'pages', file), 'utf8'), summaries }];
        }),
      ),
  };
}
