import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Field, Form } from '../ui/form.tsx';
import { Command, Problem } from '../ui/states.tsx';
import { isTeam } from './about.ts';
import { Failure, session, signIn } from './api.ts';
import { Frame } from './frame.tsx';
import { replaceAddress, useRoute } from './router.ts';
import { useStore } from './store.ts';

export function App(): VNode | null {
  useRoute();
  // On a team's server a link must not sign its reader in as someone else.
  const code = isTeam ? undefined : /^#sign-in=(.*)/.exec(location.hash)?.[1];
  const current = useStore(session);
  const [refusal, setRefusal] = useState<Failure>();

  useEffect(() => {
    if (code === undefined) return;
    void signIn(code)
      .then(
        () => undefined,
        (error: Failure) => error,
      )
      .then((error) => {
        setRefusal(error);
        replaceAddress('#/');
      });
  }, [code]);

  if (code !== undefined) return null;
  return current ? <Frame key={current} /> : <SignIn refusal={refusal} />;
}

/** The server's own hint is for programs. */
function forPerson(error: Failure): never {
  const isToken = error.code === 'UNAUTHORIZED' || error.code === 'SCOPE_MISSING';
  throw isToken
    ? new Failure(error.code, error.message, 'ask an admin for a token with the role read')
    : error;
}

function SignIn({ refusal }: { refusal?: Failure }): VNode {
  return (
    <main class="sign-in">
      <img src="/dashboard/icon.svg" alt="" width={44} height={44} />
      <h1>Sign in to Shadow</h1>
      <Problem error={refusal} />
      {isTeam ? (
        <Form verb="Sign in" act={({ token = '' }) => signIn(token).catch(forPerson)}>
          <Field
            name="token"
            label="Token"
            hint="A read or admin token of your team’s server."
            isSecret
            required
          />
        </Form>
      ) : (
        <>
          <p class="quiet">Type this in a terminal on this machine. It opens a link that works once.</p>
          <Command>shadow browse</Command>
        </>
      )}
    </main>
  );
}
