// The two ways to take a memory back.
import type { VNode } from 'preact';
import type { LessonView } from '../../../../src/memory/view.ts';
import { count } from '../../../text/format.ts';
import { Text } from '../../../text/text.tsx';
import { lessonHref } from '../../memory/lesson.tsx';
import { run } from '../../shell/api.ts';
import { useOperation } from '../../shell/use-operation.ts';
import { Field, Form } from '../../ui/form.tsx';
import { Card } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { shortId } from '../../ui/words.ts';

interface Props {
  lesson: LessonView;
  onCancel(): void;
}

export function Retract({ lesson: { id }, onCancel }: Props): VNode {
  return (
    <Card title="Retract" about="No agent is given it again. Its text stays in the ledger.">
      <Form verb="Retract it" act={({ reason }) => run('retract', { id, reason })} onCancel={onCancel}>
        <Field name="reason" label="Why, if you care to say" />
      </Form>
    </Card>
  );
}

/** It can be confirmed only once all that it would erase has been shown. */
export function Forget({ lesson: { id }, onCancel }: Props): VNode {
  const preview = useOperation('forget', { id, dryRun: true });
  return (
    <Card title="Forget this memory?" about="This cannot be undone. The ledger still verifies afterwards.">
      <Loaded asked={preview}>
        {({ copies, alsoIn, left, files, unreachable }) => (
          <Form verb="Erase it for good" act={() => run('forget', { id })} onCancel={onCancel} isGrave>
            <p>
              Its text is erased from the disk
              {copies > 0 && `, with the contents of ${count(copies, 'recorded event')} that held it`}.
            </p>
            <Paths paths={files}>It also removes the ledgers that a restore replaced:</Paths>
            <Paths paths={unreachable.map(({ path }) => path)}>
              These copies keep it. Delete them, and any made from them:
            </Paths>
            {left > 0 && (
              <p>
                It is too short to tell from chance, so it stays in {count(left, 'recorded event')}: see{' '}
                <code>shadow erase --match TEXT</code>.
              </p>
            )}
            {alsoIn.length > 0 && (
              <p class="marks">
                These hold the same words, and stay:
                {alsoIn.map((other) => (
                  <a key={other} href={lessonHref(other)}>
                    {shortId(other)}
                  </a>
                ))}
              </p>
            )}
          </Form>
        )}
      </Loaded>
    </Card>
  );
}

function Paths({ paths, children }: { paths: string[]; children: string }): VNode | null {
  if (paths.length === 0) return null;
  return (
    <div>
      <p>{children}</p>
      <Text text={paths.join('\n')} />
    </div>
  );
}
