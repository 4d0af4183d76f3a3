// Imports point one way: ways in → operations → features → ledger → evidence and redact.
const WAYS_IN = '^src/(action/|cli/|hook/|http/|mcp/|index\\.ts)';
const FEATURE_NAMES = 'record|guard|board|memory|teach|credit|overview|team';
const [OPERATIONS, FEATURES, LEDGER] = ['^src/operations/', `^src/(${FEATURE_NAMES})/`, '^src/ledger/'];
const PURE = '^src/(evidence|redact)/';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('nothing-imports-a-way-in', { pathNot: WAYS_IN }, { path: WAYS_IN }),
    forbid('features-know-no-operations', { path: FEATURES }, { path: OPERATIONS }),
    forbid(
      'features-meet-at-index',
      { path: FEATURES },
      { path: FEATURES, pathNot: ['^src/$1/', '^src/[^/]+/index\\.ts$'] },
    ),
    forbid('ledger-knows-no-features', { path: LEDGER }, { path: [OPERATIONS, FEATURES] }),
    forbid(
      'core-stands-alone',
      { path: PURE },
      { path: [OPERATIONS, FEATURES, LEDGER, '^src/(files|git|home|paths)\\.ts'] },
    ),
    forbid(
      'no-io-in-core-or-pages',
      { path: [PURE, '^web/'], pathNot: 'crypto-node\\.ts$' },
      { dependencyTypes: ['core'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
