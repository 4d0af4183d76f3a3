// Which fields hold secrets. Whole words decide, so "Shipping address" and "Secretary" do not.
import { anyOf } from './phrases.ts';

const PASSWORD = anyOf(
  'pass ?(?:word|phrase|code)|passwd|pwd|(?:pass|kenn)wort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord',
  'пароль|パスワード|密[码碼]|비밀번호',
);
const CODE = anyOf(
  'secret|token|(?:api|private|access) ?key|otp|cvv2?|cvc|pin|iban|account number|ssn|social security',
  '(?:security|verification|one time|recovery|sort) code|card ?(?:number|no)|(?:credit|debit) card',
  '(?:kredit)?kartennummer|kontonummer|(?:sicherheits|bestätigungs)code|geheimzahl|numéro de carte|cryptogramme',
  'code de (?:sécurité|vérification)|número d[eo] (?:tarjeta|cartão)|código de (?:seguridad|segurança|verifica(?:ción|ção))',
  'номер карты|暗証番号|カード番号|(?:認証|セキュリティ)コード|验证码|卡号',
);
/** The name of a token is no secret. */
const ABOUT = /\S+ (?:name|hint|description|label|type)\b/g;

export type SecretKind = 'password' | 'new-password' | 'code';

/** Goods and permits expire too, so a bare "Expiry" is secret only if `isBesideCode`, such as a card's number. */
export function secretKind(
  type: string,
  autocomplete: string,
  names: string[],
  isBesideCode = (): boolean => true,
): SecretKind | undefined {
  if (/\bnew-password\b/i.test(autocomplete)) return 'new-password';
  if (type === 'password' || /\bcurrent-password\b/i.test(autocomplete)) return 'password';
  if (/\b(?:cc-(?:number|csc|exp)|one-time-code)/i.test(autocomplete)) return 'code';
  const spaced = names.map((name) => name.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase());
  const expiry = spaced.find((name) => /^(?:card )?expir(?:y|ation)(?: date)?$/.test(name));
  if (expiry && type !== 'date' && (expiry.startsWith('card') || isBesideCode())) return 'code';
  const words = spaced.join('\n').replace(ABOUT, '');
  return PASSWORD.test(words) ? 'password' : CODE.test(words) ? 'code' : undefined;
}
