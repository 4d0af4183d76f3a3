import * as z from 'zod/mini';
import { CONCERNS } from '../../credit/deliberate.ts';
import { VERDICTS } from '../../credit/engine/decide.ts';
import { EXAMPLE, FIELDS, SECTORS } from '../../credit/engine/loan.ts';
import { type Persona, VOICES } from '../../credit/engine/voices.ts';
import { findTrace, tracesOf } from '../../credit/traceability.ts';
import { ShadowError } from '../../error.ts';
import { OUTCOMES, RISK_INPUT } from '../../operations/credit/analysis.ts';
import { CALIBRATED, RECALLED } from '../../operations/credit/history.ts';
import { PROFILED } from '../../operations/credit/profile.ts';
import { ATTESTED } from '../../operations/credit/verify.ts';
import { quoted, Typed } from '../result.ts';
import { type Tools, tool } from '../tool.ts';

export const CREDIT_TOOLS: Tools = {
  shadow_loan_council: tool(
    'writes',
    'Decide a loan, and sign and record the decision. It needs credit_score, amount, and debt_to_income and loan_to_value as fractions.',
    { loan: z.record(z.string(), z.unknown()) },
    async (input, shadow) => (await shadow.creditDecide(input)).body,
  ),
  shadow_loan_council_typed: tool(
    'writes',
    'As shadow_loan_council, with the decision in structuredContent.',
    { loan: z.record(z.string(), z.unknown()) },
    async (input, shadow) => {
      const { body } = await shadow.creditDecide(input);
      const reasons = body.adverse_action_codes.map(({ code, label }) => ` ${code}: ${label}.`);
      return new Typed(`Verdict: ${body.final_verdict}.${reasons.join('')}`, body);
    },
  ),
  shadow_risk_tools: tool(
    'reads',
    'Work out a risk figure. args, by tool: prices, confidence, horizon_days (first two); weights, max_single; positions; return_series; asset_returns, market_returns.',
    RISK_INPUT,
    (input, shadow) => shadow.creditRisk(input),
  ),
  shadow_recall: tool(
    'reads',
    'Recall what the voices said in the latest credit decisions.',
    RECALLED,
    async (input, shadow) => {
      const calibration_stats = await shadow.creditCalibration({ persona: input.persona });
      return quoted({ ...(await shadow.creditRecall(input)), calibration_stats });
    },
  ),
  shadow_calibration: tool(
    'reads',
    "Count each voice's recorded verdicts. With repaid, true or false by loan id, give its Brier score.",
    CALIBRATED,
    (input, shadow) => shadow.creditCalibration(input),
  ),
  shadow_scenarios: tool(
    'reads',
    "List the personas, a loan's fields, and the thresholds in force.",
    {},
    async (_, shadow) => {
      const { hash, rules } = await shadow.creditPolicy();
      return {
        personas: Object.entries(CONCERNS).map(([persona, concern]) => {
          return { persona, voice: VOICES[persona as Persona].name, concern };
        }),
        verdicts: VERDICTS,
        loan: { fields: FIELDS, sectors: SECTORS, example: EXAMPLE },
        policy: { name: rules.name, hash },
        thresholds: rules.thresholds,
        recorded: (await shadow.creditDecisions({ limit: 1 })).verdicts,
      };
    },
  ),
  shadow_traceability: tool(
    'reads',
    'Trace a rule of the policy in force, such as "FICO >= 700", to its source; without rule, all.',
    { rule: z.optional(z.string()), include_adverse_action_codes: z._default(z.boolean(), true) },
    async ({ rule, include_adverse_action_codes: withCodes }, shadow) => {
      const policy = await shadow.creditPolicy();
      const traces = tracesOf(policy);
      const shown = traces.map(({ code, label, ...trace }) => ({
        ...trace,
        ...(withCodes && { code, label }),
      }));
      if (rule === undefined) return { policy_hash: policy.hash, rules: shown };
      const found = findTrace(traces, rule);
      if (found) return { policy_hash: policy.hash, ...shown[traces.indexOf(found)] };
      throw new ShadowError(
        'NOT_FOUND',
        'the policy in force has no such rule',
        'leave out rule to list them',
      );
    },
  ),
  shadow_verify_attestation: tool(
    'reads',
    "Verify an attestation against {loan} and the response less its attestation; by default with this machine's key.",
    ATTESTED,
    (input, shadow) => shadow.verifyAttestation(input),
  ),
  shadow_banking_profile: tool(
    'reads',
    'Verify a bundle, and check it against the banking-v1 profile.',
    { ...PROFILED, packet: z.optional(z.boolean()) },
    async ({ packet, ...input }, shadow) => {
      const result = await shadow.bankingProfile(input);
      const rows = result.conformance.fields.map(
        ({ id, level, status, detail }) => `| ${id} | ${level} | ${status} | ${detail} |`,
      );
      const markdown = [
        '# banking-v1',
        result.interpretation,
        '',
        '| Field | Level | Status | Needs |',
        '|---|---|---|---|',
        ...rows,
      ];
      return { ...result, ...(packet && { examiner_packet_markdown: markdown.join('\n') }) };
    },
  ),
  shadow_disparity: tool(
    'reads',
    'Compare outcomes (1 approved, 0 not) between groups. Mode recorded takes groups, by loan id, and uses recorded verdicts.',
    {
      mode: z.enum(['air', 'smd', 'segmented_air', 'recorded']),
      ...OUTCOMES,
      groups: z.optional(z.record(z.string(), z.string())),
    },
    ({ mode, groups, ...outcomes }, shadow) =>
      mode === 'recorded'
        ? shadow.creditApprovalRates({ groups } as never)
        : shadow.creditDisparity({ mode, ...outcomes }),
  ),
};
