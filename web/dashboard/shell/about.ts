import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { About } from '../../../src/operations/overview/server.ts';

/** A team's server marks the page, since signing in differs there. */
export const isTeam = 'team' in document.documentElement.dataset;

export const AboutContext = createContext({} as About);

/** A view that is only a team's asks for `TeamAbout`. */
export function useAbout<Said = About>(): Said {
  return useContext(AboutContext) as Said;
}
