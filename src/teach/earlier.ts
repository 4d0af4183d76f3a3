// A second task gets the same default file names as the first, which took a person's time and may have been edited.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readInput } from '../files.ts';
import { responsesBeside } from './gate/responses.ts';

export const [RECORDING_FILE, AGENT_FILE] = ['recording.json', 'agent.yaml'];

/** Call it before `output` is replaced. The copies keep their names, by which they refer to each other. */
export function keepEarlier(output: string, tell: (text: string) => void): void {
  if (![RECORDING_FILE, AGENT_FILE].includes(output) || !existsSync(output)) return;
  const folder = (number: number): string => join('earlier', String(number));
  let next = 1;
  while (existsSync(folder(next))) next++;
  const last = join(folder(next - 1), output);
  if (existsSync(last) && readInput(last).equals(readInput(output))) return;

  const names = output === AGENT_FILE ? [output] : [output, responsesBeside(output), AGENT_FILE];
  mkdirSync(folder(next), { recursive: true });
  for (const name of names.filter(existsSync)) copyFileSync(name, join(folder(next), name));
  tell(
    `the earlier ${output} is kept in ${folder(next)}; to teach several tasks here, name each file with -o`,
  );
}
