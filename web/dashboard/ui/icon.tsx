import type { VNode } from 'preact';

const circle = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a grid of 24. */
const PATHS = {
  home: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z',
  sessions: `${circle(12, 12, 9)}M10 8.5v7l5.5-3.5z`,
  board: 'M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z',
  map: `${circle(6, 7, 2.5)}${circle(18, 6, 2)}${circle(13, 17, 3)}M8.5 7l7.5-.8M7.5 9.2l3.8 5.3M17.2 8l-3 6.2`,
  memories: 'M6 4h12v17l-6-4.5L6 21z',
  ask: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  activity: 'M3 12h4l3-7 4 14 3-7h4',
  tools: 'M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4',
  health: 'M12 20L4.7 12.5a4.7 4.7 0 0 1 7.3-5.8 4.7 4.7 0 0 1 7.3 5.8z',
  teach: 'M6 4l13 7-5.5 2L11 19zM13.5 13l5.5 6',
  decisions: 'M12 4v16M8 20h8M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z',
  settings: `M4 7h8M17 7h3M4 17h3M12 17h8${circle(14.5, 7, 2.5)}${circle(9.5, 17, 2.5)}`,
  machines: 'M5 6h14v10H5zM2.5 19h19',
  cost: 'M5 20v-7M10 20V5M15 20v-10M20 20v-4',
  warning: 'M12 4l9 16H3zM12 10v4.5M12 17.2v.1',
  eye: `M2.5 12Q12 0 21.5 12Q12 24 2.5 12${circle(12, 12, 2.5)}`,
  target: `${circle(12, 12, 9)}${circle(12, 12, 4.5)}M12 12v.1`,
  star: 'M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6L12 17.2l-5.3 2.9 1.1-6L3.4 9.9l6-.8z',
  chain: `${circle(5, 6, 2)}${circle(12, 12, 2)}${circle(19, 18, 2)}M5 8v4h5M12 14v4h5`,
  branch: `${circle(7, 5, 2)}${circle(7, 19, 2)}${circle(17, 8, 2)}M7 7v10M17 10q0 5-10 5`,
  shield: 'M12 3l8 3v6q0 6-8 9-8-3-8-9V6zM8.5 12l2.5 2.5 4.5-5',
  play: 'M8 5v14l11-7z',
  pause: 'M8 5v14M16 5v14',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  close: 'M6 6l12 12M18 6L6 18',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
