// The record and the key that the reader has given, whether chosen, pasted or dropped on the page.
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  type Evidence,
  type GivenKey,
  type GivenRevocation,
  isKeyFile,
  readEvidence,
  readKey,
  readRevocation,
} from './files.ts';
import { type GivenRoot, isRootFile, readRoot } from './roots.ts';

export interface Given {
  /** With neither bytes nor a problem, it is still being read. */
  evidence?: Evidence;
  signer?: GivenKey;
  roots: GivenRoot[];
  revocations: GivenRevocation[];
  take(files: File[]): void;
  takeRoots(files: File[]): void;
  clearRoots(): void;
  takeKey(file: File): void;
  setSigner(signer: GivenKey | undefined): void;
}

export function useGiven(embedded: Evidence | undefined): Given {
  const [evidence, setEvidence] = useState(embedded);
  const [signer, setSigner] = useState<GivenKey>();
  const [roots, setRoots] = useState<GivenRoot[]>([]);
  const [revocations, setRevocations] = useState<GivenRevocation[]>([]);
  const latest = useRef<File | undefined>(undefined);

  async function takeRecord(file: File): Promise<void> {
    latest.current = file;
    setEvidence({ name: file.name });
    const read = await readEvidence(file);
    if (latest.current === file) setEvidence(read);
  }

  async function takeKey(file: File): Promise<void> {
    setSigner(await readKey(file));
  }

  async function takeRoots(files: File[]): Promise<void> {
    const read = await Promise.all(files.map(readRoot));
    if (read.length > 0) setRoots((before) => [...before.filter(({ text }) => text), ...read]);
  }

  async function take(given: File[]): Promise<void> {
    // Files that are dropped together may have come together, so trusting a root takes its own button.
    const areRoots = await Promise.all(given.map(isRootFile));
    const revoking = await Promise.all(given.map(readRevocation));
    if (revoking.some(Boolean))
      setRevocations((before) => [...before, ...revoking.flatMap((each) => each ?? [])]);
    const files = given.filter((_, i) => !areRoots[i] && !revoking[i]);
    const problem = 'To trust this certificate, choose it with the button below.';
    const offered = given.filter((_, i) => areRoots[i]).map(({ name }) => ({ name, problem }));
    if (offered.length > 0) setRoots((before) => [...before.filter(({ text }) => text), ...offered]);

    const areKeys = await Promise.all(files.map(isKeyFile));
    const keys = files.filter((_, i) => areKeys[i]);
    const records = files.filter((_, i) => !areKeys[i]);
    if (keys.length > 1) setSigner({ name: `${keys.length} keys`, problem: 'Give one key at a time.' });
    else if (keys[0]) await takeKey(keys[0]);

    // One verdict over several files would seem to cover them all.
    if (records.length > 1) {
      latest.current = undefined;
      setEvidence({ name: `${records.length} files`, problem: 'Give one record at a time.' });
    } else if (records[0]) await takeRecord(records[0]);
  }

  useEffect(() => {
    // Left alone, the browser would open a dropped report and run its script.
    function intercept(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.type === 'drop') take(Array.from(event.dataTransfer.files));
    }
    window.ondragover = intercept;
    window.ondrop = intercept;
    return () => {
      window.ondragover = null;
      window.ondrop = null;
    };
  }, []);

  return {
    evidence,
    signer,
    roots,
    revocations,
    take,
    takeKey,
    takeRoots,
    clearRoots: () => setRoots([]),
    setSigner,
  };
}
