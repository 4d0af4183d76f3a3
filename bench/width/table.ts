/** Milliseconds as a Markdown table, with one figure in each cell for each size of ledger. */
export class Table {
  readonly #columns: string[];
  readonly #rows = new Map<string, number[][]>();

  constructor(
    private readonly heading: string,
    columns: string[],
  ) {
    this.#columns = [...new Set(columns)];
  }

  add(name: string, column: string, ms: number): void {
    const cells = this.#rows.get(name) ?? this.#columns.map(() => []);
    cells[this.#columns.indexOf(column)]?.push(ms);
    this.#rows.set(name, cells);
  }

  toString(): string {
    const head = [this.heading, ...this.#columns];
    const line = (cells: string[]): string =>
      `|${cells.map((cell) => (cell ? ` ${cell} ` : ' ')).join('|')}|`;
    const spelt = (cell: number[]): string =>
      cell.map((ms) => Math.ceil(ms).toLocaleString('en')).join(' / ');
    const rows = Array.from(this.#rows, ([name, cells]) => line([name, ...cells.map(spelt)]));
    return [line(head), `|${'---|'.repeat(head.length)}`, ...rows].join('\n');
  }
}
