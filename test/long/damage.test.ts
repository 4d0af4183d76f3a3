// Each page of the database in turn is zeroed, or has bits flipped.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/ledger/sqlite.ts';
import { scratch } from '../support/needs.ts';
import { chance, copyOf, EXAMPLE, seasonedProject, using } from './support.ts';

const PAGE = 4096;

function damagedCopy(home, page, damage) {
  const copy = copyOf(home);
  const bytes = readFileSync(join(copy, 'ledger.db'));
  damage(bytes.subarray(page * PAGE, (page + 1) * PAGE));
  writeFileSync(join(copy, 'ledger.db'), bytes);
  return copy;
}

test('a damaged page gives an error with a next step, never other text, and a restore mends it', async () => {
  const { user, root, backup } = await seasonedProject();
  const { below } = chance();
  const texts = {
    show: async (shadow) => (await shadow.show({ id: EXAMPLE })).timeline,
    bundle: async (shadow) =>
      JSON.stringify(await shadow.bundle({ id: EXAMPLE }))
        .match(/"salt[^}]+/g)
        .slice(0, 35),
  };
  const others = {
    search: (shadow) => shadow.search({ query: 'cart' }),
    recall: (shadow) => shadow.recall({ query: 'cents', projectDir: root }),
    replay: (shadow) => shadow.replayPage({ id: EXAMPLE, place: 0 }),
    decisions: (shadow) => shadow.creditDecisions(),
    boards: (shadow) => shadow.boards({ repo: root }),
    cost: (shadow) => shadow.cost(),
    verify: (shadow) => shadow.verify(),
  };
  const whole = {};
  for (const name in texts) whole[name] = await using(user.home, texts[name]);

  const damages = [
    (page) => page.fill(0),
    (page) => Array.from({ length: 6 }, () => (page[PAGE - 1 - below(PAGE / 2)] ^= 1 << below(7))),
  ];
  let errors = 0;
  for (let page = 0; page < readFileSync(join(user.home, 'ledger.db')).length / PAGE; page++) {
    for (const damage of damages) {
      const home = damagedCopy(user.home, page, damage);
      await using(home, async (shadow) => {
        for (const [name, read] of Object.entries({ ...texts, ...others })) {
          const [{ value, reason: error }] = await Promise.allSettled([read(shadow)]);
          const where = `${name}, page ${page}: ${error?.stack}`;
          if (error)
            expect([error.name, error.hint?.includes('shadow ')], where).toEqual(['ShadowError', true]);
          else if (name in texts) expect(value, where).toEqual(whole[name]);
          errors += Number(error !== undefined);
        }
        await shadow.restore({ path: backup });
        expect(await shadow.verify(), `page ${page}`).toMatchObject({ ok: true });
        expect(await texts.show(shadow)).toEqual(whole.show);
      });
      rmSync(home, { recursive: true });
    }
  }
  expect(errors).toBeGreaterThan(100);
});

test('damage to an index costs no event: a backup leaves it out, and a restore builds it anew', async () => {
  const { user } = await seasonedProject();
  const db = openDatabase(join(user.home, 'ledger.db'), { timeout: 0 });
  const { rootpage } = db.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'session_streams'").get();
  db.close();
  await using(
    damagedCopy(user.home, rootpage - 1, (page) => page.fill(0)),
    async (shadow) => {
      const hint = expect.stringContaining('shadow backup');
      await expect(shadow.sessions()).rejects.toMatchObject({ code: 'LEDGER_DAMAGED', hint });
      await shadow.restore({ path: (await shadow.backup({ output: scratch() })).path });
      expect(await shadow.sessions()).toMatchObject([{ id: EXAMPLE, events: 35 }]);
    },
  );
});
