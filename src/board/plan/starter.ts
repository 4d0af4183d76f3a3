// The plan that `init` writes.
import type { Row } from './plan.ts';

const FIRST_ROW = 'the Brief says what done looks like';
const LAST_ROW = 'the outcome is reached';

export const starter = (project: string): string => `# ${project}

## Brief

- Project: ${project}
- Mode: ship
- Priority: 3
- Outcome: say what is true when this is done

## Tasks

<!-- A proof is "cmd npm test", "read FILE -> what it shows" or "gate PERSON resume: CONDITION". -->

### First milestone

- [pending] ${FIRST_ROW} ~a1b2 | proof: read PLAN.md -> the Brief names the outcome
- [pending] ${LAST_ROW} ~b2c3 (DoD) | proof: read PLAN.md -> the outcome holds

## Deferred

## Contradictions

## Progress
`;

/** Whether the row still has the words that `init` gave it. */
export const isPlaceholder = ({ text }: Row): boolean => text === FIRST_ROW || text === LAST_ROW;
