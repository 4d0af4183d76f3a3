import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { type Tools, tool } from '../tool.ts';

const MAX_ROWS = 20;
const by = z.string();
/** A host starts its server once, and the agent may since have moved to a worktree. */
const repo = z.optional(z.string());

export const BOARD_TOOLS: Tools = {
  board_status: tool(
    'reads',
    "The plan's open rows and claims. repo: your worktree, if not the project's folder.",
    { repo },
    async ({ repo = '.' }, shadow) => {
      // They come by priority, and the one that the other tools mean lies above the rest.
      const views = await shadow.boards({ repo });
      const [view, ...below] = views.sort((one, other) => one.path.length - other.path.length);
      const unfinished = below.filter((each) => !each.isFinished).map((each) => dirname(each.path));
      const { path, broken, isFinished, next, claims, findings = [], rows = [] } = view ?? {};
      const open = rows.filter(({ state }) => state !== 'completed');
      const listed = open
        .slice(0, MAX_ROWS)
        .map(({ id, text, availability, proof, needs }) => ({ id, text, availability, proof, needs }));
      const unproven = rows.filter(({ evidence }) => evidence === 'unproven').map(({ id }) => id);
      return {
        path,
        broken,
        isFinished,
        next,
        claims,
        open: open.length,
        rows: listed,
        unproven,
        ...(unfinished.length > 0 && { otherRepos: unfinished.slice(0, MAX_ROWS) }),
        findings: findings.slice(0, MAX_ROWS),
      };
    },
  ),
  board_throw: tool(
    'writes',
    'Claim a row, or without row the next ready one. by: your seat name, the same in every chat.',
    { by, row: z.optional(z.string()), adoptExpired: z.optional(z.boolean()), repo },
    async (input, shadow) => {
      const { row, outcome, returnBy, packet } = await shadow.throw({
        ...input,
        next: input.row === undefined,
      });
      return { row, outcome, returnBy, packet };
    },
  ),
  board_accept: tool(
    'writes',
    "Run your row's proof on HEAD, so commit first. Only this completes it.",
    { by, row: z.string(), repo },
    async (input, shadow) => {
      const { row, receipt, warnings } = await shadow.accept(input);
      return { row, accepted: true, commit: receipt.commit, changedChecks: receipt.changedChecks, warnings };
    },
  ),
  board_return: tool(
    'writes',
    'Hand your row back, or finish a read row with what you observed.',
    { by, row: z.string(), observed: z.optional(z.string()), repo },
    async (input, shadow) => {
      const { row, reason, warnings } = await shadow.return(input);
      return { row, reason, warnings };
    },
  ),
  board_add: tool(
    'writes',
    'Add a row. proof: "cmd COMMAND" or "read THING -> EXPECTED".',
    { text: z.string(), proof: z.string(), needs: z.optional(z.array(z.string())), repo },
    (input, shadow) => shadow.add(input),
  ),
};
