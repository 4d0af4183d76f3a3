// Forms. What was typed stays until it has been taken.
import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { useAction } from '../shell/use-operation.ts';
import { Problem } from './states.tsx';
import './form.css';

/** By each field's name. One that was left blank is absent. */
export type Values = Record<string, string | undefined>;

interface FormProps<Result> {
  /** On its button. */
  verb: string;
  act(values: Values): Promise<Result>;
  outcome?(result: Result): ComponentChildren;
  onCancel?(): void;
  isGrave?: boolean;
  /** For a form that asks, and stores nothing. */
  keepsText?: boolean;
  children?: ComponentChildren;
}

export function Form<Result>({
  verb,
  act,
  outcome,
  onCancel,
  isGrave,
  keepsText,
  children,
}: FormProps<Result>): VNode {
  const action = useAction(async (form: HTMLFormElement) => {
    const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim() || undefined]);
    const result = await act(Object.fromEntries(entries));
    // A choice from a list stays, so that the next entry does not go somewhere else unnoticed.
    const typed = keepsText ? [] : form.querySelectorAll<HTMLInputElement>('input, textarea');
    for (const field of typed) field.value = field.defaultValue;
    return result;
  });
  function submit(event: Event): void {
    event.preventDefault();
    if (!action.isBusy) void action.start(event.currentTarget as HTMLFormElement);
  }
  return (
    <form class="form" onSubmit={submit}>
      {children}
      <Problem error={action.error} />
      <div class="toolbar">
        <button type="submit" class={isGrave ? 'primary grave' : 'primary'} aria-busy={action.isBusy}>
          {verb}
        </button>
        {onCancel && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
      {outcome && <div role="status">{action.result !== undefined && outcome(action.result)}</div>}
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint?: string;
  initial?: string;
  required?: boolean;
  isSecret?: boolean;
  /** For text of several lines. */
  rows?: number;
  /** Offered while typing. */
  suggestions?: string[];
}

export function Field({
  name,
  label,
  hint,
  initial,
  required,
  isSecret,
  rows,
  suggestions,
}: FieldProps): VNode {
  const id = useId();
  const common = { id, name, required, defaultValue: initial, 'aria-describedby': hint && `${id}-hint` };
  return (
    <div class="form-field">
      <label class="label" for={id}>
        {label}
      </label>
      {rows ? (
        <textarea {...common} rows={rows} />
      ) : (
        <input
          {...common}
          {...(isSecret ? { type: 'password' } : { list: `${id}-list` })}
          autocomplete="off"
        />
      )}
      <datalist id={`${id}-list`}>
        {suggestions?.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
      {hint && (
        <p id={`${id}-hint`} class="small quiet">
          {hint}
        </p>
      )}
    </div>
  );
}
