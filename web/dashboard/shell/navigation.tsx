import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../ui/icon.tsx';
import type { View } from '../views.ts';
import { connection } from './live.ts';
import { href } from './router.ts';
import { useStore } from './store.ts';

const ADVANCED = 'shadow.advanced';

const STATES = {
  connecting: ['Connecting', ''],
  live: ['Live', 'green'],
  offline: ['Offline, retrying', 'red'],
};

export function Navigation({ views, current }: { views: readonly View[]; current?: View }): VNode {
  const [isOpen, setOpen] = useState(false);
  const links = (isAdvanced: boolean): VNode => (
    <ul>
      {views
        .filter((view) => Boolean(view.isAdvanced) === isAdvanced)
        .map((view) => (
          <li key={view.path}>
            <a
              href={href(view.path)}
              aria-current={view === current ? 'page' : undefined}
              onClick={() => setOpen(false)}
            >
              <Icon name={view.icon} />
              {view.title}
            </a>
          </li>
        ))}
    </ul>
  );
  return (
    <header class="side" data-open={isOpen}>
      <a class="brand" href="#/">
        <img src="/dashboard/icon.svg" alt="" width={22} height={22} />
        Shadow
      </a>
      <Connection />
      <button type="button" class="menu" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Menu
      </button>
      <nav aria-label="Views">
        {links(false)}
        <details
          hidden={!views.some((view) => view.isAdvanced)}
          open={current?.isAdvanced || localStorage.getItem(ADVANCED) === 'true'}
          onToggle={({ currentTarget }) => localStorage.setItem(ADVANCED, String(currentTarget.open))}
        >
          <summary>Advanced</summary>
          {links(true)}
        </details>
      </nav>
    </header>
  );
}

function Connection(): VNode {
  const [text, tone] = STATES[useStore(connection)];
  return (
    <p class={`connection ${tone}`} role="status">
      <span class="dot" />
      {text}
    </p>
  );
}
