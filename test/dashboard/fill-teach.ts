// A recording, a gated agent, and a run that is done and one that is uncertain.
import { agentFor, newTeacher, openClinic } from '../teach/clinic.ts';

/** Returns the uncertain run's id. */
export async function fillTeach(user, markup) {
  const [clinic, teacher] = [await openClinic(), newTeacher(undefined, user)];
  const click = { kind: 'click', target: { role: 'button', name: markup }, intent: markup };
  teacher.save('stream.json', JSON.stringify([{ kind: 'navigate', url: clinic.url }, click]));
  await teacher.teach('record', 'stream.json', '--site', clinic.url, '--outcome', markup);
  teacher.saveAgent({
    ...agentFor(clinic),
    goal: `Book a visit ${markup}`,
    review: [{ step: 4, why: markup }],
  });
  await teacher.teach('gate', 'agent.yaml', '--url', clinic.url);
  teacher.save('rows.csv', `pet;size\n${markup};Large\nRefused;Large\n`);
  const { results } = await teacher.teachJson('scale', 'agent.yaml', '--rows', 'rows.csv', '--timeout', '4');
  clinic.close();
  return results[1].id;
}
