// Lessons as a graph with their projects, agents and tags. Lessons that share a tag meet at its node.
import { basename } from 'node:path';
import { round } from './confidence.ts';
import { opening } from './line.ts';
import type { LessonView } from './view.ts';

const DAMPING = 0.85;
const ROUNDS = 50;

export interface GraphNode {
  /** A lesson's own id, or `project:…`, `agent:…` or `tag:…`. */
  id: string;
  type: 'memory' | 'project' | 'agent' | 'tag';
  label: string;
  /** They add up to 1. */
  pageRank: number;
  /** From 0 to 1: its rank among its type, blended for a lesson with its confidence. */
  size: number;
  stale?: boolean;
}

export interface Link {
  source: string;
  target: string;
  type: 'project' | 'agent' | 'tag';
}

export function graphOf(lessons: LessonView[]): { nodes: GraphNode[]; links: Link[] } {
  const nodes = new Map<string, Pick<GraphNode, 'type' | 'label' | 'stale'> & { score?: number }>();
  const links: Link[] = [];
  for (const { id, content, stale, confidence, ...lesson } of lessons) {
    nodes.set(id, { type: 'memory', label: opening(content, 80), stale, score: confidence.score });
    const link = (type: Link['type'], name: string, label = name): void => {
      nodes.set(`${type}:${name}`, { type, label });
      links.push({ source: id, target: `${type}:${name}`, type });
    };
    link('project', lesson.projectId, basename(lesson.project));
    for (const agent of [lesson.agent, ...lesson.corroboratedBy]) link('agent', agent);
    for (const tag of new Set(lesson.tags.map((tag) => tag.toLowerCase()))) link('tag', tag);
  }
  const ranks = pageRanks(links);
  const highest = new Map<string, number>();
  for (const [id, { type }] of nodes) highest.set(type, Math.max(highest.get(type) ?? 0, ranks.get(id) ?? 0));
  const sized = [...nodes].map(([id, { score, ...node }]) => {
    const pageRank = ranks.get(id) ?? 0;
    const share = pageRank / (highest.get(node.type) as number);
    return { id, ...node, pageRank, size: round((share + (score ?? share)) / 2) };
  });
  return { nodes: sized, links };
}

interface Vertex {
  neighbours: Vertex[];
  rank: number;
  /** What it hands each neighbour in a pass. */
  share: number;
}

/** Links lead both ways, so no node is a dead end. */
function pageRanks(links: Link[]): Map<string, number> {
  const vertices = new Map<string, Vertex>();
  const vertexOf = (id: string): Vertex =>
    vertices.get(id) ?? (vertices.set(id, { neighbours: [], rank: 0, share: 0 }).get(id) as Vertex);
  for (const { source, target } of links) {
    vertexOf(source).neighbours.push(vertexOf(target));
    vertexOf(target).neighbours.push(vertexOf(source));
  }
  const all = [...vertices.values()];
  for (const vertex of all) vertex.rank = 1 / all.length;
  for (let pass = 0; pass < ROUNDS; pass++) {
    for (const vertex of all) vertex.share = (DAMPING * vertex.rank) / vertex.neighbours.length;
    for (const vertex of all) {
      vertex.rank = vertex.neighbours.reduce((sum, { share }) => sum + share, (1 - DAMPING) / all.length);
    }
  }
  return new Map([...vertices].map(([id, { rank }]) => [id, rank]));
}
