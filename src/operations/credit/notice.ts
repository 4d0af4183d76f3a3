import * as z from 'zod/mini';
import { sha256 } from '#crypto';
import { decisionAt } from '../../credit/decisions.ts';
import { isAdverse } from '../../credit/engine/decide.ts';
import { LANGUAGES } from '../../credit/engine/policy.ts';
import { writeNotice } from '../../credit/notice/notice.ts';
import { reasonsOf } from '../../credit/notice/reasons.ts';
import { Policies } from '../../credit/policies.ts';
import { decisionIn } from '../../credit/record.ts';
import { NOTICES } from '../../credit/streams.ts';
import { ShadowError } from '../../error.ts';
import { replaceFile } from '../../files.ts';
import { appendOwn } from '../../ledger/own-streams.ts';
import { localDay } from '../../record/cost/cost.ts';
import { parseDay } from '../days.ts';
import { operation } from '../operation.ts';
import { findLeaf } from './find.ts';

const line = z.string({ error: 'a notice must give it' }).check(z.trim(), z.minLength(1), z.maxLength(1000));
const BUREAU = ['bureau', 'bureauAddress', 'bureauPhone', 'scoreDate'] as const;

export const creditNotice = operation(
  'Write the adverse-action notice for a decision, and record its hash.',
  z.strictObject({
    /** A decision's id, or a loan's for its latest decision. */
    id: line,
    language: z._default(z.enum(LANGUAGES), 'en'),
    creditor: line,
    creditorAddress: line,
    creditorPhone: line,
    agency: line,
    agencyAddress: line,
    applicant: z.optional(line),
    applicantAddress: z.optional(line),
    bureau: z.optional(line),
    bureauAddress: z.optional(line),
    bureauPhone: z.optional(line),
    scoreDate: z.optional(line),
    /** In place of the loan's `credit_score_factors`. */
    keyFactors: z.optional(z.array(line)),
    /** A reviewer has declined the escalated loan. */
    declined: z.optional(z.boolean()),
    /** Where to write the text, or with `html` the page. */
    output: z.optional(line),
    html: z.optional(z.boolean()),
  }),
  async ({ id, language, keyFactors, declined = false, output, html: isPage, ...parties }, context) => {
    const absent = BUREAU.filter((name) => parties[name] === undefined);
    if (absent.length > 0 && absent.length < BUREAU.length) {
      throw new ShadowError(
        'USAGE',
        `a credit report's disclosure also needs ${absent.join(', ')}`,
        'give all four',
      );
    }
    const date = localDay(new Date());
    parties.scoreDate &&= parseDay(parties.scoreDate);
    if (parties.scoreDate && parties.scoreDate > date)
      throw new ShadowError('USAGE', `the score's date, ${parties.scoreDate}, is yet to come`, 'correct it');
    if (/\.(?:pdf|docx?)$/i.test(output ?? ''))
      throw new ShadowError(
        'USAGE',
        `${output} would hold text, not a document`,
        'use --html, and print that',
      );

    const [leaf, ledger] = [await findLeaf(context, id), await context.open()];
    // One transaction: the loan cannot be erased meanwhile, and a file that fails to be written is not recorded.
    return ledger.write((writer) => {
      const { id: decision, facts, exhibit } = decisionAt(ledger, leaf);
      const rules = Policies.of(ledger).find(facts.policy)?.rules;
      if (!exhibit || !rules) {
        throw new ShadowError(
          'NOT_FOUND',
          `the loan or policy of decision ${decision} was erased`,
          'decide it again',
        );
      }
      if (!isAdverse(facts.verdict) && !(declined && facts.verdict === 'escalate')) {
        const hint =
          facts.verdict === 'escalate' ? 'once a reviewer has declined it, add --declined' : 'send none';
        throw new ShadowError(
          'CONFLICT',
          `the verdict was ${facts.verdict}, which is no adverse action`,
          hint,
        );
      }
      const loan = { ...exhibit.request.loan, ...(keyFactors && { credit_score_factors: keyFactors }) };
      const reasons = reasonsOf(loan, decisionIn(exhibit.response), rules, language);
      const { text, html } = writeNotice({ loan, reasons, parties, language, date });
      if (output !== undefined) replaceFile(output, isPage ? html : text);

      // A notice's hash could be guessed from its few blanks, so it is erased with the loan.
      const hashes = { sha256: sha256(text), html_sha256: sha256(html) };
      const data = { loan_id: loan.loan_id ?? null, ...hashes };
      appendOwn(writer, NOTICES, {
        type: 'credit.notice',
        actor: 'user',
        data,
        extensions: { decision, language, declined },
      });
      const unreported =
        'If the score came from a credit report, the notice must name the bureau: see --bureau.';
      const warnings = [...reasons.warnings, ...(parties.bureau ? [] : [unreported])];
      return { decision, language, text, html, ...hashes, warnings };
    });
  },
);
