import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { gatedTeacher, openClinic } from '../../teach/clinic.ts';
import { startRecording } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

const SCALE = ['scale', 'agent.yaml', '--rows', 'rows.csv'];
const moments = (seed, numRuns, max) => fc.sample(fc.noBias(fc.nat(max)), { seed, numRuns });

async function killed({ child, done }, after) {
  await Promise.race([done, sleep(after)]);
  child.kill('SIGKILL');
  return done;
}

async function prepared() {
  const clinic = await openClinic();
  onTestFinished(clinic.close);
  return { clinic, user: await gatedTeacher(clinic) };
}

describeWithBrowser('kill -9 at seeded moments', () => {
  test('of `record` leaves a recording that can be gated, and each one that it announced', async () => {
    const { clinic, user } = await prepared();
    for (const [round, after] of [undefined, ...moments(1, 4, 700).map((moment) => moment + 500)].entries()) {
      const recording = await startRecording(user, clinic.url);
      await recording.page.fill('input', user.env.CLINIC_PASSWORD);
      await recording.page.click('button');
      await recording.page.fill('input', `Pet ${round}`);
      await recording.page.click('button');
      recording.child.kill('SIGINT');
      const { stdout } = await (after ? killed(recording, after) : recording.done);
      const saved = readFileSync(join(user.folder, 'recording.json'), 'utf8');
      if (stdout)
        expect(saved + user.stored()).toMatch(new RegExp(`Pet ${round}.*${JSON.parse(stdout).id}`, 's'));
      await user.teach('synthesize', 'recording.json', '-i', 'Book');
      expect(await user.teachJson('gate', 'agent.yaml'), `round ${round}`).toMatchObject({ ok: true });
    }
    expect(user.json('verify').ok).toBe(true);
  });

  test('of `gate` loses no receipt that it announced', async () => {
    const { clinic, user } = await prepared();
    const start = () => user.start('gate', 'agent.yaml', '--url', clinic.url, '--json');
    const began = Date.now();
    await start().done;
    const usual = Date.now() - began;
    for (const percent of moments(2, 6, 130)) {
      user.save('agent.yaml', `${readFileSync(join(user.folder, 'agent.yaml'))}# edited\n`);
      const before = clinic.bookings.length;
      const { stdout } = await killed(start(), (usual * percent) / 100);
      const { ok } = await user.teachJson('run', 'agent.yaml', '--dry-run');
      if (stdout) expect(ok).toBe(true);
      if (ok) expect(clinic.bookings.length).toBe(before + 1);
    }
    expect(user.json('verify').ok).toBe(true);
  });

  test('of `scale` sends no row twice, and the next commands remove what the browser left', async () => {
    const { clinic, user } = await prepared();
    user.env.TMPDIR = join(process.env.TMPDIR, 'k');
    mkdirSync(user.env.TMPDIR);
    const pets = Array.from({ length: 24 }, (_, at) => `Pet ${at}`);
    user.save('rows.csv', `pet,size\n${pets.map((pet) => `${pet},Small\n`).join('')}`);
    const left = () => readdirSync(user.env.TMPDIR).filter((name) => /^(playwright|shadow)/.test(name));
    let hasLeftAny = false;
    for (const after of moments(3, 6, 2500)) {
      const running = user.start(...SCALE);
      const hasFolder = () => left().some((name) => name.startsWith(`shadow-teach-${running.child.pid}-`));
      await expect.poll(() => running.child.exitCode !== null || hasFolder(), { timeout: 60_000 }).toBe(true);
      await killed(running, after);
      hasLeftAny ||= left().length > 0;
    }
    expect(hasLeftAny).toBe(true);
    const { results } = await user.teachJson(...SCALE);
    expect(clinic.pets()).toEqual([...new Set(clinic.pets())]);
    for (const { status, values } of results) {
      expect(status).toMatch(/done|uncertain/);
      if (status === 'done') expect(clinic.pets()).toContain(values.pet);
    }
    const leftAfterRun = () => user.teach('run', 'agent.yaml', '--dry-run').then(left);
    await expect.poll(leftAfterRun, { timeout: 60_000 }).toEqual([]);
    expect(user.json('verify').ok).toBe(true);
  });

  test('of a browser that is starting leaves nothing that the next commands do not remove', async () => {
    const { user } = await prepared();
    user.env.TMPDIR = join(process.env.TMPDIR, 's');
    mkdirSync(user.env.TMPDIR);
    const left = () => readdirSync(user.env.TMPDIR).filter((name) => /^(playwright|shadow)/.test(name));
    // This browser kills the command before it has said a word.
    writeFileSync(join(user.folder, 'browser'), '#!/bin/sh\nkill -9 $PPID\n', { mode: 0o755 });
    expect(await user.teach('run', 'agent.yaml', '--browser', './browser')).toMatchObject({ status: null });
    expect(left()).not.toEqual([]);
    await user.teach('run', 'agent.yaml', '--dry-run');
    expect(left()).toEqual([]);
  });
});
