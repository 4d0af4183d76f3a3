import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { fingerprint } from '../../src/evidence/index.ts';
import { oneLine } from '../text/format.ts';
import { parseKey } from './files.ts';
import { Sentence } from './sentence.tsx';
import type { Given } from './use-given.ts';

export function Inputs({ given, keyOnly }: { given: Given; keyOnly: boolean }): VNode {
  const { evidence, signer } = given;
  const [isPasting, setPasting] = useState(false);

  function paste(box: HTMLTextAreaElement): void {
    given.setSigner(box.value.trim() ? parseKey('Pasted key', box.value) : undefined);
    if (box.value.includes('PRIVATE KEY-----')) box.value = '';
  }

  return (
    <div class="inputs">
      <section class="slot" hidden={keyOnly} data-filled={Boolean(evidence)}>
        <h2>1. The record</h2>
        <p class={evidence ? 'name' : 'quiet'}>
          {evidence
            ? oneLine(evidence.name)
            : 'The bundle or receipt (.json), or report (.html), that you were sent.'}
        </p>
        <div class="actions">
          <FileButton id="record-file" multiple onFiles={given.take}>
            Choose a record
          </FileButton>
        </div>
      </section>
      <section class="slot" data-filled={Boolean(signer?.key)}>
        <h2>{!keyOnly && '2. '}The signer’s public key</h2>
        <p class={signer ? 'name' : 'quiet'}>
          {signer
            ? oneLine(signer.name)
            : 'A .pem file. Get it from the signer directly, not along with the record.'}
        </p>
        {signer?.key && <p class="mono small quiet">{fingerprint(signer.key)}</p>}
        {signer?.problem && (
          <p role="alert" class="problem red">
            <Sentence text={signer.problem} />
          </p>
        )}
        <div class="actions">
          <FileButton id="key-file" onFiles={([file]) => file && given.takeKey(file)}>
            Choose a key
          </FileButton>
          <button type="button" class="link" aria-expanded={isPasting} onClick={() => setPasting(!isPasting)}>
            or paste it
          </button>
        </div>
        {isPasting && (
          <textarea
            aria-label="Public key text"
            placeholder="-----BEGIN PUBLIC KEY-----"
            rows={4}
            spellcheck={false}
            autocomplete="off"
            onInput={(event) => paste(event.currentTarget)}
          />
        )}
        {given.revocations.map(({ name, problem }, i) => (
          <p key={i} role={problem ? 'alert' : undefined} class={problem ? 'problem red' : 'small quiet'}>
            <span>{oneLine(name)}</span>:{' '}
            {problem ? `not applied, since ${problem}.` : 'this revocation is applied.'}
          </p>
        ))}
        {signer?.key && (
          <div class="actions">
            <FileButton id="revocation-file" multiple onFiles={given.take}>
              Add a revocation
            </FileButton>
          </div>
        )}
      </section>
    </div>
  );
}

interface FileButtonProps {
  id: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

export function FileButton({ id, multiple, onFiles, children }: FileButtonProps): VNode {
  function choose(input: HTMLInputElement): void {
    onFiles(Array.from(input.files ?? []));
    // Otherwise choosing the same file again, after it has changed, would leave the old verdict standing.
    input.value = '';
  }
  return (
    <label class="button">
      {children}
      <input id={id} type="file" multiple={multiple} onChange={(event) => choose(event.currentTarget)} />
    </label>
  );
}
