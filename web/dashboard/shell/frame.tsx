// What surrounds every view, and the loading of the one that the address names.
import type { VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import type { About } from '../../../src/operations/overview/server.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Loaded, Problem } from '../ui/states.tsx';
import { type View, viewsFor } from '../views.ts';
import { AboutContext, isTeam } from './about.ts';
import { ask } from './api.ts';
import { follow } from './live.ts';
import { Navigation } from './navigation.tsx';
import { useRoute } from './router.ts';
import { useAsked } from './use-operation.ts';

const VIEWS = viewsFor(isTeam);

export function Frame(): VNode {
  const { parts } = useRoute();
  const view = VIEWS.find(({ path }) => path === parts[0]);
  const about = useAsked('about', () => ask<About>('about'));
  const main = useRef<HTMLElement>(null);
  const place = parts.join('/');
  const lastPlace = useRef(place);

  useEffect(() => {
    const following = new AbortController();
    void follow(following.signal);
    return () => following.abort();
  }, []);
  useEffect(() => {
    if (lastPlace.current === place) return;
    lastPlace.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <div class="frame">
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Navigation views={VIEWS} current={view} />
      <main ref={main} tabIndex={-1}>
        {about.data?.isExample && (
          <p class="example amber">
            <strong>Example data.</strong> This is a scratch ledger, and none of it is yours.
          </p>
        )}
        <Loaded asked={about}>
          {(data) => (
            <AboutContext.Provider value={data}>
              {view ? <Shown key={view.path} view={view} /> : <Nowhere />}
            </AboutContext.Provider>
          )}
        </Loaded>
      </main>
    </div>
  );
}

function Shown({ view }: { view: View }): VNode {
  const [fault] = useErrorBoundary((error) => console.error(error));
  const loaded = useAsked(view.path, view.load);
  if (fault) return <Problem error={{ message: `this view failed: ${fault}`, hint: 'reload the page' }} />;
  return <Loaded asked={loaded}>{(Component) => <Component />}</Loaded>;
}

function Nowhere(): VNode {
  return (
    <Page title="No such page">
      <Empty title="Nothing is at this address">
        <a href="#/">Go to Home</a>
      </Empty>
    </Page>
  );
}
