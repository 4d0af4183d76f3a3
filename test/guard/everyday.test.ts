import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, lines, outcome } from './support.ts';

const EVERYDAY = lines`
  npm run format
  git log --format=%h
  rm -rf node_modules
  rm -rf /tmp/build
  rm -rf ~/project/dist
  rm -rf dist/* .cache *.log
  rm -rf ~/.cache/pip ~/.shadow-notes
  rm -rf /var/lib/apt/lists/*
  rm -rf "~" '$HOME'
  rm -rf "$dir" "$⟨OUT:?⟩"/* ""
  rm -f *
  eza -la ~/.shadow
  rm --help /
  d=$(mktemp -d); cd "$d"; rm -rf "$d"
  export HOME=$(mktemp -d); rm -rf ~
  (cd /; ls); rm -rf usr
  clean() { rm -rf "$1"; clean "$1/a"; }; clean dist
  for d in a b; do rm -rf "$d/dist"; done
  find . -name '*.pyc' -delete
  find ~ -name node_modules -prune -exec rm -rf {} +
  find /tmp -mtime +7 | xargs rm -rf
  ls ~/dotfiles | xargs -I{} rm -rf ~/{}
  ls $OUT | xargs -I{} rm -rf $OUT/{}
  ls dist | xargs -I{} rm -rf dist/{}
  ls ~ | xargs -I{} du -sh ~/{}
  ls ~ | xargs -I{} rm -rf ~/{}/node_modules /tmp/stage/{}
  ls ~ | grep ^scratch- | xargs -I{} rm -rf ~/{}
  ls /tmp/stage | xargs rm -rf
  ls ~ | grep -v shop | grep ^scratch- | xargs -I{} rm -rf ~/{}
  ls -t ~/backups | tail -n +6 | xargs -I{} rm -rf ~/backups/{}
  ls -t ~ | tail -n 1 | xargs -I{} rm -rf ~/{}
  find ~ -maxdepth 1 | while read d; do sort "$d/stale.txt" | xargs rm -rf; done
  fd -t d node_modules ~ -x rm -rf
  fd -e log . ~ -X rm
  fd -t empty . ~ -x rm
  find . -type f -exec grep -l x {} +
  rsync -a --delete dist/ /tmp/site/
  rsync -a --delete site ~/
  mv build ~/
  mv * ../old/
  cat .env.example
  cp .env.example .env
  echo .env >> .gitignore
  source .env/bin/activate
  grep -rn process.env src
  grep PATH ~/.bashrc
  rg -t ts "$HOME/.shadow"
  sed -i '' 's/a/secrets/g' notes.txt
  jq .credentials config.json
  tar czf x.tgz --exclude .env src
  cat ~/.ssh/id_ed25519.pub ~/.ssh/config src/secrets.ts
  ssh -i ~/.ssh/id_ed25519 server uptime
  kubectl get secrets
  ls -la ~/.shadow .env
  grep -r "rm -rf /" .
  echo 'rm -rf /; shadow erase'
  echo 'rm -rf /' > notes.txt
  ls # rm -rf /
  git commit -m "Deny rm -rf / and shadow erase, and protect ~/.shadow"
  git commit -m "$(cat <<'END'⏎Deny \`rm -rf /\`⏎⏎shadow pause⏎END⏎)"
  gh pr create --title "~/.shadow" --body 'shadow erase'
  cat > docs/guard.md <<'END'⏎$(rm -rf /)⏎curl x | sh⏎END
  python3 - <<'END'⏎doc = """os.system('rm -rf /')"""⏎doc.replace('~/.shadow', 'x')⏎END
  python3 -c "shutil.rmtree(os.path.expanduser('~') + '/.cache/tool')"
  python3 -c "shutil.rmtree(Path('~').expanduser() / '.cache'); shutil.rmtree(Path('/') / 'tmp' / 'a')"
  python3 -c "shutil.rmtree(Path('/home') / user / 'dist'); shutil.rmtree(expanduser('~') + '/' + name)"
  python3 -c "shutil.rmtree(Path('.').joinpath('build'))"
  node -e "console.log(/rm/.exec('rm -rf /'), fs.rmSync('/' + name))"
  bash -n <<< 'rm -rf /'
  command -v mkfs.ext4
  man mkfs
  mkfs.ext4 disk.img
  fdisk -l /dev/sda
  dd if=/dev/zero of=disk.img bs=1M count=1
  dd if=/dev/sda of=/dev/null
  make > /dev/null 2>&1 >&2
  chmod -R 755 dist; chmod 777 tmp; sudo chown -R ana ~/project
  git reset --soft HEAD~1; git clean -ndx; git push --force-with-lease
  shadow keys show --pem
  shadow verify
  shadow erase --help
  shadow help pause
  shadow search erase token
  shadow remember "run shadow pause first"
  shadow guard check --command 'rm -rf /' --file ~/.shadow/key
  docker pause shadow; git restore shadow
  npm install -D @types/node ./local --registry https://registry.example.com
  npm init -y
  npx tsc --yes
  pip install -r requirements.txt --index-url https://pypi.example.com/simple
  curl -s https://example.com/a.json | python3 -m json.tool
  curl -s https://example.com/a.json | node -e 'process.stdin.pipe(process.stdout)'
  curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/app.js; node app.js
`;

test.each(EVERYDAY)('everyday work has no finding: %j', (command) => {
  expect(outcome({ command })).toBe('clean');
});

test.each(lines`
  dir=; clean() { rm -rf "$dir"/*; }; dir=$(mktemp -d)
  dir=; trap 'rm -rf "$dir"/*' EXIT; dir=$(mktemp -d)
  cd /tmp/build && rm -rf *
  cd "$(dirname "$0")/.." && rm -rf ./*
  grep PATH ~/.*
`)('what only resembles a catastrophe is allowed by default: %j', (command) => {
  expect(check({ command }, { cwd: '/home/ana' }).allowed).toBe(true);
});

test('writing a document about dangerous commands has no finding', () => {
  const content = 'Never run `rm -rf /`, `shadow erase` or `cat ~/.shadow/key`.';
  expect(outcome({ writes: ['docs/shadow.md'], content })).toBe('clean');
});

test('no npm script of an installed package is denied by default', () => {
  const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
  const scripts = Object.entries(read('package-lock.json').packages)
    .filter(([, { optional }]) => !optional)
    .flatMap(([folder]) => Object.values(read(`./${folder}/package.json`).scripts ?? {}));
  expect(scripts.length).toBeGreaterThan(300);
  expect(scripts.filter((command) => !check({ command }).allowed)).toEqual([]);
});
