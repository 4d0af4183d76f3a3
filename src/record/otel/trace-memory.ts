// What a trace's stream already holds. It is read from the events' extensions alone, so it outlives erasure.
import type { Lookups } from '../../ledger/appender.ts';
import type { Stream } from '../../ledger/streams.ts';
import { type Usage, UsageTally } from './usage.ts';

/** The extensions that it is read from. */
export interface Marks {
  span?: string;
  parent?: string;
  /** Keyed hashes of the messages, logs and resources that the event holds. */
  holds?: string[];
  usage?: Usage;
  /** The usage is an agent's or a step's sum. */
  summary?: true;
  tool?: string;
  mcp?: true;
}

export class TraceMemory {
  readonly spans = new Set<string>();
  readonly held = new Set<string>();
  readonly usage = new UsageTally();
  /** Whether MCP reported it, by a tool's name with its span, and with its parent. */
  readonly #tools = new Map<string, boolean>();

  static of(log: Lookups, stream: Stream | undefined): TraceMemory {
    const memory = new TraceMemory();
    if (!stream) return memory;
    for (const extensions of log.extensions(stream)) {
      const marks = JSON.parse(extensions) as Marks;
      const { span, parent, usage, summary, holds = [] } = marks;
      if (span) memory.spans.add(span);
      for (const mark of holds) memory.held.add(mark);
      if (usage) memory.usage.add({ span, parent, usage, isCall: !summary });
      if (marks.tool !== undefined) memory.addTool(marks);
    }
    return memory;
  }

  /** False if it is a call already seen: a framework, an MCP client and its server each report it, one under another. */
  addTool({ span, parent, tool, mcp }: Marks): boolean {
    const relatives = [this.#tools.get(`is ${parent} ${tool}`), this.#tools.get(`under ${span} ${tool}`)];
    this.#tools.set(`is ${span} ${tool}`, mcp === true).set(`under ${parent} ${tool}`, mcp === true);
    return !relatives.some((isMcp) => isMcp !== undefined && (isMcp || mcp));
  }
}
