let clock = { at: 0, text: '' };

/** Formatting a time costs as much as hashing an event, and many events share a millisecond. */
export function now(): string {
  const at = Date.now();
  if (at !== clock.at) clock = { at, text: new Date(at).toISOString() };
  return clock.text;
}
