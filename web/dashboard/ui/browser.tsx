import type { VNode } from 'preact';
import { signOut } from '../shell/api.ts';
import { useStore } from '../shell/store.ts';
import { THEMES, type Theme, theme } from '../shell/theme.ts';
import { useAction } from '../shell/use-operation.ts';
import { Card } from './page.tsx';
import { Problem } from './states.tsx';

export function Browser(): VNode {
  const leave = useAction(signOut);
  return (
    <Card title="This browser">
      <Problem error={leave.error} />
      <div class="toolbar spread">
        <label>
          Theme{' '}
          <select
            value={useStore(theme)}
            onChange={({ currentTarget }) => theme.set(currentTarget.value as Theme)}
          >
            {Object.keys(THEMES).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <button type="button" onClick={leave.start}>
          Sign out
        </button>
      </div>
    </Card>
  );
}
