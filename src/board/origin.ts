// Claims across clones: one ref on the origin for each held row, changed only by compare-and-swap.
import { existsSync } from 'node:fs';
import { ShadowError } from '../error.ts';
import { canonicalize } from '../evidence/canonical.ts';
import { AS_SHADOW, git, headOf, runGit, tryGit, upstreamOf } from '../git.ts';
import { asObject, asString, parseObject } from '../json.ts';
import { type Claim, RECOVERY } from './claims.ts';
import type { Place } from './place.ts';

const NETWORK = { timeout: 30_000 };
const TRIES = 4;
const CLAIMS = 'shadow/claims/v1';

export interface OriginClaim extends Claim {
  isCompleted: boolean;
}

/** What a row's refs should become: a claim, nothing, or as they are. */
export type Change =
  Pick<OriginClaim, 'owner' | 'claimedAt' | 'returnBy' | 'isCompleted'> | 'release' | 'keep';

/** What was pushed, in the words of claim.json. */
export type Pushed = Record<string, unknown>;

export class Origin {
  /** A held row is a branch. A finished one moves out of the branches, to tell clones that have not pulled yet. */
  readonly #held: string;
  readonly #finished: string;

  private constructor(
    private readonly root: string,
    private readonly place: Place,
    private readonly project: string,
  ) {
    this.#held = `refs/heads/${CLAIMS}/${place.entity}/`;
    this.#finished = `refs/shadow/completed/v1/${place.entity}/`;
  }

  /** Undefined unless the current branch tracks a branch of `origin`. No other clone has a private plan. */
  static of(place: Place, project: string): Origin | undefined {
    const { root, origin } = place.repository ?? {};
    return root && origin && !place.isPrivate && upstreamOf(root)?.remote === 'origin'
      ? new Origin(root, place, project)
      : undefined;
  }

  /** For finishing or returning a row, which may have been claimed before a switch to a branch with no upstream. */
  static holding(place: Place, project: string, row: string): Origin | undefined {
    const root = place.repository?.root;
    // Git notes each branch that it pushes.
    const noted = `refs/remotes/origin/${CLAIMS}/${place.entity}/${row.slice(1)}`;
    const isPushed = root && runGit(root, ['show-ref', '-q', '--verify', noted]).ok;
    return isPushed ? new Origin(root, place, project) : Origin.of(place, project);
  }

  /** Every clone's claims, by row id. */
  claims(): Map<string, OriginClaim> {
    return this.#read(this.#tips('*'));
  }

  /** `decide` may throw to refuse. It is asked again if another clone moved first. */
  update(row: string, decide: (current: OriginClaim | undefined) => Change): Pushed | undefined {
    const held = this.#held + row.slice(1);
    const finished = this.#finished + row.slice(1);
    for (let tried = 1; ; tried++) {
      const tips = this.#tips(row.slice(1));
      const current = this.#read(tips).get(row);
      const change = decide(current);
      if (change === 'keep' || (change === 'release' && !tips.has(held))) return undefined;

      const wanted = new Map([[held, '']]);
      const ref = change !== 'release' && change.isCompleted ? finished : held;
      const record = change === 'release' ? undefined : this.#record(row, change, current);
      if (record) wanted.set(ref, this.#commit(record, tips.get(ref)));
      const moves = [...wanted].filter(([name, commit]) => commit || tips.has(name));
      // The user's pre-push hook is for the user's commits, and none is sent.
      const { ok, cause } = runGit(
        this.root,
        [
          ...['push', '-q', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'],
          ...(moves.length > 1 ? ['--atomic'] : []),
          ...moves.map(([name]) => `--force-with-lease=${name}:${tips.get(name) ?? ''}`),
          ...['origin', ...moves.map(([name, commit]) => `${commit}:${name}`)],
        ],
        NETWORK,
      );
      if (ok) return { ...record, ref };
      if (tried === TRIES) throw unreachable(`origin refused the claim ref of ${row}: ${cause}`);
    }
  }

  #tips(name: string): Map<string, string> {
    const { ok, output, cause } = runGit(
      this.root,
      ['ls-remote', 'origin', this.#finished + name, this.#held + name],
      NETWORK,
    );
    if (!ok) throw unreachable(`cannot read the claims on origin: ${cause}`);
    return new Map(
      [...output.matchAll(/^(\w+)\t(.+\/[0-9a-z]{4})$/gm)].map(([, tip, ref]) => [
        ref as string,
        tip as string,
      ]),
    );
  }

  #read(tips: Map<string, string>): Map<string, OriginClaim> {
    const claims = new Map<string, OriginClaim>();
    if (tips.size === 0) return claims;
    const ask = (mode: string, suffix: string): string =>
      git(this.root, ['cat-file', mode], {
        input: [...tips.values()].map((tip) => `${tip}${suffix}\n`).join(''),
      });
    const missing = ask('--batch-check', '').match(/^\w+(?= missing$)/gm) ?? [];
    if (missing.length > 0) {
      // By id and into no ref, so that any number of processes can do this at once.
      const flags = [
        '-q',
        '--no-tags',
        '--no-write-fetch-head',
        '--no-auto-gc',
        '--recurse-submodules=no',
        '--stdin',
      ];
      const { ok, cause } = runGit(this.root, ['fetch', ...flags, 'origin'], {
        ...NETWORK,
        input: `${missing.join('\n')}\n`,
      });
      if (!ok) throw unreachable(`cannot read the claims on origin: ${cause}`);
    }
    const files = ask('--batch', ':claim.json')
      .split(/^(?:\w+ \w+ \d+|\S+ missing)$/m)
      .slice(1);
    for (const [at, ref] of [...tips.keys()].entries()) {
      const claim = claimIn(files[at] ?? '', ref);
      if (claim && (ref.startsWith(this.#held) || !claims.has(claim.row))) claims.set(claim.row, claim);
    }
    return claims;
  }

  #record(
    row: string,
    { owner, claimedAt, returnBy, isCompleted }: Exclude<Change, string>,
    current?: Claim,
  ): Pushed {
    const { entity, relative, path } = this.place;
    const blob = existsSync(path) ? tryGit(this.root, ['hash-object', '--', path]) : undefined;
    const taken = current && current.owner !== owner ? 'adopt' : 'acquire';
    // Rounded up, so that no lease is shorter on the origin than here.
    const seconds = (at: string, round: (value: number) => number): string =>
      new Date(round(Date.parse(at) / 1000) * 1000).toISOString().replace('.000', '');
    return {
      schema: 'shadow.remote-claim.v1',
      entity,
      row,
      owner,
      project: this.project,
      state: isCompleted ? 'completed' : 'acquired',
      reason: isCompleted ? 'completed' : taken,
      plan: { head: headOf(this.root) ?? null, blob: blob ?? null, relative },
      claim: {
        claimed_at: seconds(claimedAt, Math.floor),
        return_by: seconds(returnBy, Math.ceil),
        recovery: RECOVERY,
      },
    };
  }

  /** Its only parent is the ref's last commit, so none of the user's commits goes with it. */
  #commit(record: Pushed, parent: string | undefined): string {
    const blob = git(this.root, ['hash-object', '-w', '--stdin'], {
      input: `${canonicalize(record as never)}\n`,
    });
    const tree = git(this.root, ['mktree'], { input: `100644 blob ${blob}\tclaim.json\n` });
    const message = `shadow claim: ${record.row} ${record.state} [skip ci]`;
    return git(
      this.root,
      ['commit-tree', '--no-gpg-sign', '-m', message, ...(parent ? ['-p', parent] : []), tree],
      { env: AS_SHADOW },
    );
  }
}

/** Undefined for a claim that Shadow 1.1.1 marked as released. */
function claimIn(file: string, ref: string): OriginClaim | undefined {
  const { state, owner, claim } = parseObject(file) ?? {};
  if (state === 'released') return undefined;
  const [claimedAt = '', returnBy = ''] = [asObject(claim).claimed_at, asObject(claim).return_by].map((at) =>
    asString(at)?.slice(0, 30),
  );
  return {
    row: `~${ref.slice(-4)}`,
    owner: asString(owner)?.slice(0, 40) ?? 'an unreadable claim',
    claimedAt,
    returnBy,
    isStale: !(Date.parse(returnBy) > Date.now()),
    source: 'origin',
    isCompleted: state === 'completed',
  };
}

function unreachable(cause: string): ShadowError {
  const hint = 'try again when origin answers; a branch with no upstream claims on this machine alone';
  return new ShadowError('ORIGIN_UNREACHABLE', cause, hint);
}
