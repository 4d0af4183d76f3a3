// Who shared a lesson with this machine.

export type Sender = {
  /** The fingerprint of the key whose signature this machine checked. */
  signer: string;
  /** What the team server calls it, unless `isTrusted`. Empty if that name was another key's first. */
  machine: string;
  /** The name is the one that `shadow keys trust` gave its key. */
  isTrusted?: true;
};

/** Only the key is proved, so a name that the user did not give is never shown as a fact. */
export function senderOf({ signer, machine, isTrusted }: Sender): string {
  const key = `key ${signer.slice(7, 15)}`;
  if (isTrusted) return `${machine} (${key})`;
  return machine ? `${key} (the server calls it ${machine})` : key;
}
