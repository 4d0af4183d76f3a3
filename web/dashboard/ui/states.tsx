// Loading, failed and empty.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../text/format.ts';
import { Sentence } from '../../verify/sentence.tsx';
import { isTeam } from '../shell/about.ts';
import type { Asked } from '../shell/use-operation.ts';

interface LoadedProps<Data> {
  asked: Asked<Data>;
  children: (data: Data) => ComponentChildren;
}

/** What was loaded stays in view while the server is away: the connection indicator says so. */
export function Loaded<Data>({ asked: { data, error }, children }: LoadedProps<Data>): VNode {
  if (data !== undefined && (!error || error.code === 'UNREACHABLE')) return <>{children(data)}</>;
  if (error) return <Problem error={error} />;
  return (
    <p class="loading quiet" aria-busy="true">
      Loading…
    </p>
  );
}

export function Problem({ error }: { error?: { message: string; hint?: string } }): VNode | null {
  if (!error) return null;
  const sentence = (text: string): string =>
    oneLine(text).replace(/^\p{Ll}/u, (first) => first.toUpperCase());
  return (
    <p role="alert" class="notice red">
      <Sentence
        text={[error.message, error.hint].flatMap((text) => (text ? `${sentence(text)}.` : [])).join(' ')}
      />
    </p>
  );
}

interface EmptyProps {
  title: string;
  /** What to type so that there is something here. */
  command?: string;
  /** Other commands fill only the ledger of the machine that runs them, so a team's page leaves them out. */
  isForTeam?: boolean;
  children?: ComponentChildren;
}

export function Empty({ title, command, isForTeam, children }: EmptyProps): VNode {
  const isMoot = command !== undefined && isTeam && !isForTeam;
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && !isMoot && <p class="quiet">{children}</p>}
      {command && !isMoot && <Command>{command}</Command>}
    </div>
  );
}

export function NoMachines(): VNode {
  return (
    <Empty
      title="No machine has synced in your projects"
      command={`shadow sync enrol ${location.origin}`}
      isForTeam
    >
      Give each machine a token with the role write, and there run:
    </Empty>
  );
}

export function Command({ children }: { children: string }): VNode {
  return (
    <div class="command">
      <code>{children}</code>
      <CopyButton text={children} />
    </div>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): VNode {
  const [outcome, setOutcome] = useState<string>();
  async function copy(): Promise<void> {
    setOutcome(
      await navigator.clipboard.writeText(text).then(
        () => 'Copied',
        () => 'Not allowed',
      ),
    );
    setTimeout(() => setOutcome(undefined), 1500);
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {outcome ?? label}
    </button>
  );
}
