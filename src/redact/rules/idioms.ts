/** Places where one program or format puts a secret without naming it in the usual way. */
import { isPlaceholder } from '../literals.ts';
import type { Rule } from '../scanner.ts';
import { matchAt } from '../spans.ts';
import { NEW_LINE } from './links.ts';

/** The secret is the pattern's last group, which may lie behind the cue. */
function idiom(cues: readonly string[], pattern: RegExp, unless?: RegExp): Rule {
  return {
    cues,
    find(text, at) {
      const span = matchAt(pattern, text, at)?.indices?.at(-1);
      if (!span || isPlaceholder(text.slice(...span))) return undefined;
      return unless && matchAt(unless, text, at) ? undefined : [span];
    },
  };
}

const PASSWORD_WORDS =
  'passwort,kennwort,wachtwoord,mot de passe,contraseña,senha,пароль,Пароль,密码,密碼,密钥,パスワード,비밀번호'.split(
    ',',
  );

/** After a way to sign in, a short word is an option. Elsewhere `gitlab` or `oauth2` is a user's name. */
const CHOICES =
  /[Ll]ogin\(\\?["'](?:google|github|gitlab|apple|facebook|microsoft|twitter|oauth2?|oidc|saml|sso)\\?["'], ?\\?["'][a-z_/-]{1,12}\\?["']/y;

const REST_OF_LINE = String.raw`(?:(?!\\n|"[,}])[^\r\n]){1,1000}`;
/** The value follows the field, or its placeholder at the same depth. */
const TEXTBOX = new RegExp(
  String.raw`textbox \\?"[\w -]{0,40}(?:password|passphrase|secret|token|api key)[ *:]{0,4}\\?"(?: \[[\w=]{1,16}\]){0,6}:` +
    String.raw`(?:${NEW_LINE}( {1,200})- /placeholder: ${REST_OF_LINE}${NEW_LINE}\1- text:)? (${REST_OF_LINE})`,
  'diy',
);

const SECURE_PARAMETER = new RegExp(
  String.raw`SecureString\\?",(?:${NEW_LINE})? {0,64}\\?"Value\\?": ?\\?"((?:(?!\\?",?(?:[\r\n}]|\\n|$| ?\\?"\w))[^\r\n]){1,8192})`,
  'dy',
);

export const idioms: readonly Rule[] = [
  // Commands that read a password from a pipe
  idiom(
    ['sudo -S', '--password-stdin', 'chpasswd', '--with-token', 'secret put', 'secret set'],
    /(?<=(?:echo|printf)(?: -n)? \\?["']?(?:\w{1,32}:)?([^\s"'|\\]{1,200})\\?["']? ?\| ?[^|\n]{0,100})/dy,
  ),
  idiom(['secret set'], /secret set \w{1,64} (?:--body|-b)[ =]\\?["']?([^\s"'\\]+)/dy),
  idiom(['-secrets set'], /(?<=user)-secrets set [^\s-]\S{0,100} \\?["']?(?!-)([^\s"'\\]+)/dy),
  idiom(
    ['htpasswd'],
    /htpasswd -[A-Za-z]{0,4}b[A-Za-z]{0,4} (?:[^\s|>;&]{1,200} ){1,2}["']?([^\s"'|>;&\\]+)/dy,
  ),
  idiom(['rabbitmqctl '], /rabbitmqctl (?:add_user|change_password) \S{1,100} \\?["']?([^\s"'|;&\\]+)/dy),
  idiom(['wandb login'], /wandb login (?:--\w{1,16} ){0,4}([\w-]{40,})/dy),
  // PowerShell
  idiom(['SecureString '], /SecureString (?:-String )?\\?["']([^"'\n\\]+)/diy),
  // An encrypted parameter of AWS, whatever its name
  idiom(['SecureString"', 'SecureString\\'], SECURE_PARAMETER),
  // A URL inside a URL
  idiom(['%2F%2F'], /%2F%2F[\w.-]{0,64}%3A([^\s&"']{1,128}?)%40/diy),
  idiom(['token%3D', 'secret%3D', 'password%3D', 'key%3D'], /[a-z]+%3D((?:[\w.~-]|%2[5BF]){6,2000})/diy),
  // OpenSSL
  idiom(['pass:'], /(?<=-pass(?:in|out|word)? \\?["']?)pass:([^\s"'\\]+)/dy),
  // MySQL and Oracle
  idiom(
    ['identified '],
    /(?<=\b(?:user|to) \S{1,100} )identified (?:with \w{1,32} )?by \\?["']([^"'\n\\]+)/diy,
  ),
  idiom(['thin:', 'sqlplus '], /(?:thin:|sqlplus (?:-\w )?)\w{1,64}\/([^\s@"']{1,128})@/dy),
  // Go's MySQL driver
  idiom(['@tcp('], /(?<=\w:([^\s:"'`]{1,128}))@/dy),
  // LDAP
  idiom(['bindpw', 'rootpw'], /\w{4}pw(?:[ \t]{1,64}|=)\\?["']?(?=[^\s"']{0,32}\d)([^\s"'\\]+)/dy),
  // As a name like any other, `pw` would match the end of base64.
  idiom(['pw='], /(?<=[\s;&?])pw=(?=[A-Za-z]{1,32}\d)([\w!@#%^*-]{8,128})(?![\w(.[])/dy),
  // .pgpass
  idiom(['5432:'], /(?<=[\w*]:)5432:[\w*-]{1,64}:[\w.*@-]{1,64}:([^\s"\\]+)/dy),
  // Calls that take a user and then a password
  idiom(
    ['auth(', 'auth=(', 'login(', 'credential(', 'credentials(', 'getConnection('],
    /(?:getConnection\([^,\n]{1,200}, ?|\w+=?\()\\?["'][^"'\n]{1,64}["'], ?\\?["']([^"'\n\\]+)/diy,
    CHOICES,
  ),
  idiom(
    ['jwt.'],
    /jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}\n]{0,200}\}|[\w.]{1,64}), ?\\?["']([^"'\n\\]+)/dy,
  ),
  idiom(['createHmac('], /createHmac\(\\?["']\w{3,10}\\?["'], ?\\?["']([^"'\n\\]+)/dy),
  // What was typed into a field, in the snapshot of a page that Playwright gives an agent
  idiom(['textbox '], TEXTBOX),
  // Apple's property lists
  idiom(
    ['</key>'],
    /(?<=(?:password|secret|token|api_?key))<\/key>(?:[\s\d→+]|\\[nt]){0,64}<string>([^<\r\n]+)/diy,
  ),
  // The secret half of an AWS key, pasted after its id
  idiom(
    ['AKIA', 'ASIA'],
    /A[KS]IA[A-Z\d]{16}(?:[\s"',:;|→\\]|(?<=\\)n| \/ ){1,16}([A-Za-z\d+/]{40})(?![\w+/])/dy,
  ),
  // Ethereum providers
  idiom(['alchemy.com/v2/', 'infura.io/v3/'], /[\w.]+\/v\d\/([\w-]{20,200})/dy),
  // "Password" in other languages, before a value with a digit, which a translated label lacks
  idiom(
    PASSWORD_WORDS.flatMap((word) => (word.length > 2 ? word : [...':：=是为'].map((link) => word + link))),
    /(?:mot de passe|[A-Za-z\xF1-\uD7A3]{2,12}?)(?:\\?["'])? ?[:：=是为は][:：]? ?(?:\\?["'])?(?=[!-~]{0,32}\d)([\w!@#$%^&*+.-]{6,200})(?![\w(])/diy,
  ),
  // JSON Web Keys
  idiom(
    ['d', 'p', 'q', 'dp', 'dq', 'qi'].flatMap((name) => [`"${name}"`, `"${name}\\`]),
    /"\w\w?\\?": ?\\?"(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}[a-z])([\w-]{42,1400})\\?"/dy,
  ),
  // Telegram
  idiom([':AA'], /:AA[\w-]{33}(?![\w-])(?<=(\d{8,12}:[\w-]{35}))/dy),
];
