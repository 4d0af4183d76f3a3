// Which fields hold secrets. Whole words decide, so "Shipping address" and "Secretary" do not.

const WORDS =
  /\b(?:pass ?(?:word|phrase|code)|passwd|pwd|passwort|mot de passe|secret|token|(?:api|private|access) ?key|otp|cvv2?|cvc|pin|(?:security|verification|one time|recovery|sort) code|card ?(?:number|no)|(?:credit|debit) card|iban|account number|ssn|social security)\b(?! (?:name|hint|description|label|type)\b)/;

export type SecretKind = 'password' | 'new-password' | 'code';

export function secretKind(type: string, autocomplete: string, names: string[]): SecretKind | undefined {
  if (/\bnew-password\b/i.test(autocomplete)) return 'new-password';
  if (type === 'password' || /\bcurrent-password\b/i.test(autocomplete)) return 'password';
  if (/\b(?:cc-(?:number|csc|exp)|one-time-code)/i.test(autocomplete)) return 'code';
  const spaced = names.map((name) => name.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase());
  if (spaced.some((name) => /^(?:card )?expir(?:y|ation)(?: date)?$/.test(name) && type !== 'date'))
    return 'code';
  const word = WORDS.exec(spaced.join('\n'))?.[0];
  return word && /^(?:pass|pwd|mot)/.test(word) ? 'password' : word ? 'code' : undefined;
}
