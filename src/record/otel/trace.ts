// Turns a trace's records into the events of docs/events.md, leaving out what its stream already holds.
import { type Draft, prompt, system, toolCall, toolError, toolResult } from '../drafts.ts';
import type { Scribe } from '../recorder.ts';
import { type Part, toolParts } from './messages.ts';
import type { PausedParts } from './paused.ts';
import { inReadingOrder } from './reading-order.ts';
import type { Origin, TelemetryRecord } from './records.ts';
import type { Marks, TraceMemory } from './trace-memory.ts';
import { isHistoryLog, type Meaning } from './vocabularies.ts';

/** One record on its way to becoming events. */
interface Step {
  id: string;
  record: TelemetryRecord;
  meaning: Meaning;
  /** What is new in it, which its first event is marked as holding. */
  holds: string[];
  /** How often each part has stood in its history: "yes" said twice is two messages. */
  seen: Map<string, number>;
}

export class TraceReader {
  readonly #origins = new Set<Origin>();

  constructor(
    private readonly recorder: Scribe,
    private readonly trace: string,
    private readonly memory: TraceMemory,
    private readonly paused: PausedParts,
  ) {}

  /** Updates the memory. Returns each record that is new, with its drafts. */
  *read(records: TelemetryRecord[]): Generator<[TelemetryRecord, Draft[]]> {
    const logs = new Map<string, number>();
    // Some SDKs round a span's start, so a root can seem to end before its last child.
    const endedAt = records.reduce((latest, { end = 0 }) => Math.max(latest, end), 0) || undefined;
    for (const [record, meaning] of inReadingOrder(records)) {
      const { span, parent, name, start, body, attributes } = record;
      const id = span ?? this.#mark([parent, name, start, body, attributes, meaning.input], logs);
      const known = span ? this.memory.spans : this.memory.held;
      if (known.has(id)) continue;
      known.add(id);
      this.paused.learn(record, meaning);
      const drafts = this.#draftsOf({ id, record, meaning, holds: span ? [] : [id], seen: new Map() });
      if (span && !parent) drafts.push({ ...system('session_end', { id }, { reason: name }), at: endedAt });
      yield [record, drafts];
    }
  }

  #draftsOf(step: Step): Draft[] {
    const { record, meaning } = step;
    if (meaning.tool) return this.#tool(step, meaning.tool);
    const { prompts, messages } = this.#history(step);
    if (isHistoryLog(record) && meaning.body === undefined) {
      const hasNewAttributes = this.#isNew(step, { attributes: meaning.attributes });
      if (!hasNewAttributes && messages.length === 0) return prompts;
    }
    if (meaning.kind === 'other') {
      const said = [
        ...messages,
        ...meaning.output.filter((part) => !this.paused.has(part) && this.#isNew(step, part)),
      ];
      return [...prompts, this.#note(step, { messages: orNothing(said) })];
    }
    if (record.span) return [...prompts, ...this.#modelCall(step, messages)];
    // A log adds content to a call that its span reports.
    const more = { messages: orNothing(messages) };
    const isAnswer = meaning.output.length > 0 || meaning.usage;
    return [...prompts, isAnswer ? this.#lead(step, this.#answer(step), more) : this.#note(step, more)];
  }

  /** The user's messages at the end of a history are prompts. Earlier ones belong to earlier turns. */
  #history(step: Step): { prompts: Draft[]; messages: Part[] } {
    const { input } = step.meaning;
    const lastTurn = input.findLastIndex(({ role }) => role === 'assistant' || role === 'tool');
    const [prompts, messages]: [Draft[], Part[]] = [[], []];
    for (const [i, part] of input.entries()) {
      // What a call ends with is being asked now, even in words that were also said during a pause.
      const isAsked =
        i === input.length - 1 && part.role === 'user' && (step.record.span ?? step.record.parent);
      if (!isAsked && this.paused.has(part)) {
        this.#mark(part, step.seen);
        continue;
      }
      if (i < lastTurn || part.role !== 'user' || part.text === undefined) {
        if (this.#isNew(step, part)) messages.push(part);
        continue;
      }
      const mark = this.#mark(part, step.seen);
      this.memory.held.add(mark);
      prompts.push({
        ...prompt({ id: mark }, part.text),
        at: step.record.start,
        extensions: { holds: [mark] },
      });
    }
    return { prompts, messages };
  }

  #modelCall(step: Step, messages: Part[]): Draft[] {
    const { id, record, meaning } = step;
    const call: Draft = {
      type: 'model_call',
      actor: 'agent',
      identity: { id: `request:${id}` },
      at: record.start,
    };
    const answer = this.#answer(step);
    const drafts = [this.#lead(step, call, { messages })];
    if (meaning.failure === undefined || meaning.output.length > 0 || meaning.usage) drafts.push(answer);
    if (meaning.failure !== undefined)
      drafts.push({ ...system('error', { id }, { message: meaning.failure }), at: record.end });
    return drafts;
  }

  #answer(step: Step): Draft {
    const { output, model } = step.meaning;
    for (const part of output) this.#isNew(step, part);
    const joined = (member: 'text' | 'thinking'): string | undefined =>
      orNothing(output.flatMap((part) => part[member] ?? []))?.join('\n');
    const others = output.filter(({ text, thinking }) => text === undefined && thinking === undefined);
    return {
      type: 'model_output',
      actor: 'model',
      identity: { id: `response:${step.id}` },
      at: step.record.end,
      data: { text: joined('text'), thinking: joined('thinking'), parts: orNothing(others) },
      extensions: { model: this.name(model), ...this.#tokens(step) },
    };
  }

  #tool(step: Step, { name, call, input, output, isMcp }: NonNullable<Meaning['tool']>): Draft[] {
    const { id, record, meaning } = step;
    const tool = this.name(name) as string;
    const marks: Marks = { tool, mcp: isMcp || undefined };
    if (!this.memory.addTool({ ...marks, span: id, parent: record.parent })) {
      return [this.#note(step, { input, output }, marks)];
    }
    for (const part of toolParts({ name, call, input, output }, meaning.failure)) this.#isNew(step, part);
    // The span is the identity, since some models number their calls afresh in each response.
    const extensions = { call: this.name(call) ?? id };
    const outcome = meaning.failure === undefined ? toolResult(id, output) : toolError(id, meaning.failure);
    const start = {
      ...toolCall(id, { tool, input }),
      at: record.start,
      extensions: { ...extensions, ...marks, ...this.#tokens(step) },
    };
    return [
      this.#lead(step, start),
      { ...outcome, data: { ...outcome.data, output }, at: record.end, extensions },
    ];
  }

  /** An agent, a step, a plain log, or an operation that no vocabulary knows. */
  #note(step: Step, data: object, marks?: Marks): Draft {
    const { id, record, meaning } = step;
    const { failure, body } = meaning;
    const text = typeof body === 'string' ? body : record.name;
    const note =
      failure === undefined
        ? system('user_message', { id }, { text })
        : system('error', { id }, { message: failure });
    return this.#lead(
      step,
      { ...note, at: record.start, extensions: { ...marks, ...this.#tokens(step) } },
      data,
    );
  }

  /** A record's leading event also keeps all that was not understood, and its place in the trace. */
  #lead(step: Step, draft: Draft, more?: object): Draft {
    const { record, meaning, holds } = step;
    const { span, parent, name, start, end, severity, links, origin } = record;
    const isNewOrigin = !this.#origins.has(origin) && this.#isNew(step, origin);
    this.#origins.add(origin);
    const telemetry = {
      name,
      milliseconds: span && start && end ? Math.round(end - start) : undefined,
      severity,
      body: meaning.body === (draft.data?.text ?? draft.data?.message) ? undefined : meaning.body,
      attributes: meaning.attributes,
      events: orNothing(meaning.events),
      links: orNothing(links),
      ...(isNewOrigin && origin),
    };
    return {
      ...draft,
      data: { ...draft.data, ...more, telemetry },
      extensions: {
        ...draft.extensions,
        model: this.name(meaning.model),
        span,
        parent,
        holds: orNothing(holds),
      },
    };
  }

  #tokens({ record: { span, parent }, meaning: { usage, kind } }: Step): object | undefined {
    if (!usage) return undefined;
    const tokens = this.memory.usage.add({ span, parent, usage, isCall: kind === 'model' });
    return { span, parent, usage, summary: kind !== 'model' || undefined, tokens };
  }

  /** If it is, the step now holds it. */
  #isNew(step: Step, content: object): boolean {
    const mark = this.#mark(content, step.seen);
    if (this.memory.held.has(mark)) return false;
    this.memory.held.add(mark);
    step.holds.push(mark);
    return true;
  }

  #mark(content: object, seen: Map<string, number>): string {
    const mark = this.recorder.ledger.digest(this.trace + JSON.stringify(content)).slice(0, 16);
    const count = (seen.get(mark) ?? 0) + 1;
    seen.set(mark, count);
    return count === 1 ? mark : `${mark}#${count}`;
  }

  /** Extensions and headers are never redacted later, and these names are the sender's own text. */
  name(text: string | undefined): string | undefined {
    return text && (this.recorder.policy.redact(text.toWellFormed()) as string).slice(0, 200).toWellFormed();
  }
}

function orNothing<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
