// Append, seal and verify in memory. Shadow also redacts, salts, keeps and checks each payload.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Bench, medians, type Row, runNode, versus } from './measure.ts';
import { sampleTexts } from './sample-text.ts';

const CASES = [
  { count: 10_000, name: 'small', payloads: small, rounds: 9, factor: 3 },
  { count: 10_000, name: '250-byte', payloads: () => ofSize(250), rounds: 9, factor: 2 },
  { count: 100_000, name: '250-byte', payloads: () => ofSize(250), rounds: 3, factor: 2 },
  { count: 10_000, name: '3 KB', payloads: () => ofSize(3000), rounds: 5, factor: 1 },
];

export function run({ home, dist, peer }: Bench): Row[] {
  const file = join(home, 'payloads.json');
  const time = (library: string): number =>
    Number(runNode([join(import.meta.dirname, 'library-worker.js'), library, file]).stdout);

  return CASES.flatMap(({ count, name, payloads, rounds, factor }) => {
    const payload = payloads();
    writeFileSync(file, JSON.stringify(Array.from({ length: count }, (_, i) => payload(i))));
    const times = medians(rounds, {
      ours: () => time(join(dist, 'index.js')),
      floor: () => time(join(import.meta.dirname, 'library-floor.js')),
      peer: peer ? () => time(join(peer, 'packages/attest-core/session.js')) : undefined,
    });
    return [
      versus(`Append, seal and verify ${count.toLocaleString('en')} ${name} events`, 'ms', times, factor),
      versus('  a script that only hashes them', 'ms', { ...times, ours: times.floor }),
    ];
  });
}

/** The shape that the reference's own speed test uses. */
function small(): (i: number) => object {
  return (i) => ({ iter: i, kind: 'tool_result', args: { pattern: `event-${i}` } });
}

/** About `bytes` of JSON. */
function ofSize(bytes: number): (i: number) => object {
  const text = sampleTexts(bytes - 50);
  return (i) => ({ tool: 'Bash', call: `call-${i}`, output: text() });
}
