// Lays out a briefing within its limit, by dropping whole items.

/** In bytes. Claude Code swaps more than 10,000 characters for a preview, and Codex cuts out the middle. */
const MAX_BRIEFING = 9800;
const NOTE_ROOM = 200;

export interface Item {
  text: string;
  /** The lesson that it shows. */
  lesson?: string;
}

export interface Section {
  title: string;
  items: Item[];
  /** How many more there are that were never candidates. */
  more?: number;
  /** The most bytes that it may take, so that it leaves room for those after it. */
  most?: number;
}

export interface Briefing {
  text: string;
  /** The ids of the lessons in it. */
  lessons: string[];
  /** How many items it holds, and how many it left out. */
  items: number;
  omitted: number;
}

export function fit(head: string, sections: Section[], foot: string): Briefing {
  const parts = [head];
  const shown: Item[] = [];
  let room = MAX_BRIEFING - NOTE_ROOM - sizeOf(head) - sizeOf(foot);
  let omitted = 0;
  for (const { title, items, more = 0, most = room } of sections) {
    const heading = `\n## ${title}`;
    const allowed = Math.min(room, most);
    let used = sizeOf(heading);
    const kept: Item[] = [];
    for (const item of items) {
      if (used + sizeOf(item.text) > allowed) continue;
      used += sizeOf(item.text);
      kept.push(item);
    }
    omitted += more + items.length - kept.length;
    if (kept.length === 0) continue;
    room -= used;
    parts.push(heading, ...kept.map(({ text }) => text));
    shown.push(...kept);
  }
  const note = omitted > 0 ? `${omitted} more ${omitted === 1 ? 'item was' : 'items were'} left out. ` : '';
  if (shown.length + omitted === 0) parts.push('\nNothing is known of this project yet.');
  return {
    text: [...parts, `\n${note}${foot}`].join('\n'),
    lessons: shown.flatMap(({ lesson }) => lesson ?? []),
    items: shown.length,
    omitted,
  };
}

/** With its line break. */
const sizeOf = (text: string): number => Buffer.byteLength(text) + 1;
