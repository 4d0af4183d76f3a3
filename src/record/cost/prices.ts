// Finds a model's price: the user's own in SHADOW_HOME/prices.json, or else the listed one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ShadowError } from '../../error.ts';
import { readUtf8 } from '../../files.ts';
import { asObject, isObject } from '../../json.ts';
import { parseTypedJson } from '../../typed-json.ts';
import { PRICE_LIST, type Price, type Rates } from './price-list.ts';

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'];

/** Only what names a model's maker, or a service that resells it, is dropped: `ollama/gpt-4o` is another model. */
const PROVIDER =
  /^((anthropic|openai|google|gemini|models|openrouter|azure|bedrock|vertex_ai)\/)*(((us|eu|apac|global)\.)?anthropic\.)?/;

export class Prices {
  /** The user's file, if there is one. */
  readonly file: string | null;
  readonly #own: Map<string, Price[]>;
  readonly #listed = new Map<string, Price[]>();
  readonly #found = new Map<string, Price[]>();

  constructor(home: string) {
    const path = join(home, 'prices.json');
    this.file = existsSync(path) ? path : null;
    this.#own = new Map(this.file ? readPrices(this.file) : []);
    for (const [ids, prices] of Object.entries(PRICE_LIST)) {
      for (const id of ids.split(' ')) this.#listed.set(spelling(id), prices);
    }
  }

  /** On that day, for requests `over` that size. A model is never priced by a likeness of its name. */
  ratesOf(model: string, day: string, over: number): Rates | undefined {
    const prices = this.#found.get(model) ?? this.#find(spelling(model)) ?? [];
    this.#found.set(model, prices);
    const price = prices.find(({ until }) => until === undefined || day < until);
    return price?.long && over >= price.long[0] ? price.long[1] : price?.rates;
  }

  #find(id: string): Price[] | undefined {
    // Bedrock adds a version, and Claude Code the size of the context.
    const bare = id.replace(PROVIDER, '').replace(/-v\d:\d$|\[1m\]$/, '');
    const listed = this.#listed.get(bare);
    const undated = bare.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '');
    const isSnapshot = listed !== undefined && listed === this.#listed.get(undated);
    return (
      this.#own.get(id) ?? this.#own.get(bare) ?? (isSnapshot ? this.#own.get(undated) : undefined) ?? listed
    );
  }
}

/** Services differ in how they write `4.5`, and in what comes before a date. */
function spelling(id: string): string {
  return id
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)\.(?=\d)|@/g, '-');
}

function readPrices(path: string): [string, Price[]][] {
  const invalid = (cause: string): ShadowError =>
    new ShadowError(
      'CONFIG_INVALID',
      `${path} ${cause}`,
      'write it as {"MODEL": {"input": 3, "output": 15}}',
    );
  const given = parseTypedJson(readUtf8(path, 'CONFIG_INVALID').trim() || '{}', path);
  if (!isObject(given)) throw invalid('does not hold a JSON object');
  return Object.entries(given).map(([model, entry]) => {
    const price = asObject(entry);
    for (const kind of new Set([...Object.keys(price), 'input', 'output'])) {
      if (!KINDS.includes(kind))
        throw invalid(`gives "${kind}" for ${model}; the rates are ${KINDS.join(', ')}`);
      const rate = price[kind];
      if (typeof rate !== 'number' || rate < 0 || !Number.isFinite(rate)) {
        throw invalid(`must give "${kind}" for ${model} as a number: US dollars for a million tokens`);
      }
    }
    return [spelling(model), [{ rates: KINDS.map((kind) => price[kind]) as Rates }]];
  });
}
