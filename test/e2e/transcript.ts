// Reads a page as a test: the files that it shows, and each `$ command` with the output that it shows for it.
import { expect } from 'vitest';

const ID = /\b[0-9a-f]{8,}(?:-[0-9a-f]{4,}){0,4}\b/g;
const TIME = /\d{4}-\d\d-\d\d(?:[T ][\d:.]+Z?)?|\d\d:\d\d:\d\d/;
/** A host's hooks and its transcript race, so events vary in number and order. */
const COUNT = /(?<=\bevent |Events +)\d+|\d+(?= events| checked)|(?<=^ )\d(?= {2})/;
const VARYING = new RegExp(`(${ID.source}|${TIME.source}|${COUNT.source})`);

/** A block that names a file after its language is that file. */
export function stepsIn(page) {
  return [...page.matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```/gm)].flatMap(([, language, file, text]) => {
    if (file) return { file, text };
    const commands = language === 'console' ? text.split(/^\$ /m).slice(1) : [];
    return commands.map((step) => {
      const [command, ...shown] = step.trimEnd().split('\n');
      return { command, shown };
    });
  });
}

/** Learns which real id stands where the page shows one of its own, and holds the page to it. */
export class Ids {
  #real = new Map();

  inCommand = (command) => command.replace(ID, (id) => this.#real.get(id) ?? id);

  /** A line that is only `…` stands for any lines. */
  expectShown(output, shown) {
    const learnt = [];
    const patternOf = (part, at) => {
      if (at % 2 === 0) return part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/ +/g, ' +');
      if (!part.match(ID)) return '[\\d:.TZ -]+';
      if (this.#real.has(part)) return this.#real.get(part);
      learnt.push(part);
      return `([0-9a-f-]{${part.length}})`;
    };
    const lines = shown.map((line) =>
      line === '…' ? '(?:.*\\n)*?' : `${line.split(VARYING).map(patternOf).join('')}\\n`,
    );
    const pattern = new RegExp(`^${lines.join('')}$`);
    expect(output).toMatch(pattern);
    for (const [at, real] of pattern.exec(output).slice(1).entries()) this.#real.set(learnt[at], real);
  }
}
