// The worker that lays the graph out, so that the page stays free to draw.
import {
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from 'd3-force';

export interface Task {
  /** Where each node is already, if it has a place. */
  nodes: ({ x: number; y: number } | undefined)[];
  /** By the nodes' positions in `nodes`. */
  links: [number, number][];
  /** False gives only the last step, for those who ask for no motion. */
  isAnimated: boolean;
}

export interface Step {
  /** Each node's x, then its y. */
  places: Float32Array;
  isLast: boolean;
}

const STEPS = 120;
const FRAME_MS = 16;

self.onmessage = async ({ data }: MessageEvent<Task>) => {
  const nodes = data.nodes.map((place): SimulationNodeDatum => ({ ...place }));
  const links = data.links.map(([source, target]) => ({ source, target }));
  const unplaced = data.nodes.filter((place) => !place).length;
  const simulation = forceSimulation(nodes)
    .stop()
    // A few new nodes find their places without shaking the rest.
    .alpha(unplaced > nodes.length / 10 ? 1 : 0.1)
    .alphaDecay(1 - 0.001 ** (1 / STEPS))
    .force('link', forceLink(links).distance(45))
    .force(
      'charge',
      forceManyBody()
        .strength(nodes.length < 200 ? -220 : -60)
        .theta(1.3),
    )
    .force('x', forceX().strength(0.04))
    .force('y', forceY().strength(0.06));
  // Half a second of motion, unless one step fills a frame by itself.
  const stepsPerFrame = nodes.length > 1000 ? 1 : 4;
  for (let isLast = false; !isLast; ) {
    const frame = new Promise((resolve) => setTimeout(resolve, data.isAnimated ? FRAME_MS : 0));
    isLast = simulation.tick(stepsPerFrame).alpha() < simulation.alphaMin();
    const places = Float32Array.from(nodes.flatMap(({ x = 0, y = 0 }) => [x, y]));
    if (isLast || data.isAnimated) self.postMessage({ places, isLast } satisfies Step);
    await frame;
  }
};
