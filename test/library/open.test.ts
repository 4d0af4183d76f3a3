import { expect, test } from 'vitest';
import { loan, newLender } from '../credit/support.ts';

const session = {
  agent: { name: 'bot', version: '1' },
  environment_fingerprint: { os: 'linux', node_version: 'v22' },
};
const prompt = (payload) => ({ event_type: 'prompt', actor: 'user', payload });

test('a method takes its input as it is at the call', async () => {
  const { shadow } = await newLender();
  const reused = loan();
  const decided = [600, 800].map((score) => {
    reused.credit_score = score;
    return shadow.creditDecide({ loan: reused });
  });
  expect((await Promise.all(decided)).map(({ body }) => body.final_verdict)).toEqual(['block', 'approve']);

  const payload = { text: 'as sent' };
  const events = [prompt(payload)];
  const appended = shadow.appendEvents({ id: 'one', session, events });
  payload.text = 'changed';
  events.length = 0;
  expect((await appended).added).toBe(1);
  expect((await shadow.bundle({ id: 'one' })).payloads[0]).toContain('as sent');
});

test('an input that contains itself or is nested without end is refused by its cause', async () => {
  const { shadow } = await newLender();
  const cycle = {};
  Object.assign(cycle, { left: cycle, right: cycle });
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], []);
  for (const payload of [cycle, deep]) {
    await expect(shadow.postSession({ session, events: [prompt(payload)] })).rejects.toThrow('100 levels');
  }
});

test('closing waits for the calls that are under way, and for those that they lead to', async () => {
  const { shadow } = await newLender();
  const append = () => shadow.appendEvents({ id: 'one', session, events: [prompt({})] });
  await append();
  const outcomes = [];
  for (const call of [append(), append().then(append), shadow.creditDecide({ loan: {} })]) {
    call.then(
      () => outcomes.push('stored'),
      ({ code }) => outcomes.push(code),
    );
  }
  await shadow.close();
  expect(outcomes.toSorted()).toEqual(['INPUT_INVALID', 'stored', 'stored']);
});
