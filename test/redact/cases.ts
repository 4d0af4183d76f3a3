/**
 * Texts as agent sessions hold them. «…» marks exactly what must become the marker. Secrets that
 * a scanner would know are put together at run time.
 */
const ALPHANUMERIC = 'q7Rk2ZxV9mTb4LwH8nYc3JdF6sGp1NvK5eUa0MhXrBtCyDzEiSoWfAgPjQlOuI';
const draw = (alphabet: string, length: number) => alphabet.repeat(length).slice(0, length);
export const random = (length: number) => draw(ALPHANUMERIC, length);
const hex = (length: number) => draw('9f2c7a41e8b05d36c1a4f7e2', length);
const upper = (length: number) => random(length).toUpperCase();
const base64 = (text: string) => Buffer.from(text).toString('base64');
const armour = (edge: string, kind = 'RSA ') => `-----${edge} ${kind}PRIVATE KEY-----`;
const lines = (table: string) => table.trim().split('\n');

const R = random(32);
const LINE = `${random(40)}+/${random(22)}`;
const BEGIN = armour('BEGIN');
const END = armour('END');

export const withSecrets = (marked: string) => marked.replace(/[«»]/g, '');
export const withMarkers = (marked: string) => marked.replace(/«[^»]*»/g, '[REDACTED]');

export const TOKENS = [
  ['AKIA', upper(16)],
  ['ASIA', upper(16)],
  ['ghp_', random(36)],
  ['ghs_', random(36)],
  ['github_pat_', `${random(22)}_${random(59)}`],
  ['glpat-', random(20)],
  ['xoxb-', `1234567890-1234567890-${random(24)}`],
  ['sk_live_', random(24)],
  ['rk_test_', random(24)],
  ['whsec_', random(32)],
  ['AIza', random(35)],
  ['ya29.', random(60)],
  ['GOCSPX-', random(28)],
  ['sk-', random(48)],
  ['sk-proj-', `${random(20)}_${random(40)}`],
  ['sk-ant-', `api03-${random(30)}-${random(60)}`],
  ['sk_', hex(48)],
  ['hf_', random(34)],
  ['gsk_', random(52)],
  ['nvapi-', random(64)],
  ['tvly-', `dev-${random(32)}`],
  ['npm_', random(36)],
  ['pypi-', `AgEI${random(60)}`],
  ['dckr_pat_', random(27)],
  ['SG.', `${random(22)}.${random(43)}`],
  ['re_', `${random(8)}_${random(24)}`],
  ['shpat_', hex(32)],
  ['dop_v1_', hex(64)],
  ['hvs.', random(40)],
  ['ATATT3', random(120)],
  ['PMAK-', `${hex(24)}-${hex(34)}`],
  ['dp.st.', `prd.${random(43)}`],
  ['sq0atp-', random(22)],
  ['secret_', random(43)],
  ['1234567890:AA', random(33)],
  ['AGE-SECRET-KEY-', `1${upper(58)}`],
  [base64('{"alg":"HS256"}'), `.${base64('{"sub":"12345"}')}.${random(43)}`],
].map((parts) => parts.join(''));

export const SECRETS: Record<string, string[]> = {
  'private keys': [
    `${BEGIN}\n«${LINE}»\n«${LINE}»\n«Zm9v==»\n${END}\n`,
    `${armour('BEGIN', 'OPENSSH ')}\r\n«${LINE}»\r\n${armour('END', 'OPENSSH ')}`,
    `${BEGIN}\\n«${LINE}»\\n«${LINE}»\\n${END}\\n`,
    `${BEGIN} «${LINE}» «${LINE}» ${END}`,
    `${BEGIN}\n«${LINE}»\n«${random(12)}»`,
    `«${LINE}»\n«Zm9v==»\n${END}`,
    `     1\t${BEGIN}\n     2\t«${LINE}»\n     3\t${END}`,
    `     1→${BEGIN}\n     2→«${LINE}»\n     3→${END}`,
    `+${BEGIN}\n+«${LINE}»\n+${END}`,
    `id_rsa:1:${BEGIN}\nid_rsa-2-«${LINE}»`,
    `${BEGIN}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${hex(32)}\n\n«${LINE}»\n${END}`,
    `const pem = '${BEGIN}\\n' +\n  '«${LINE}»\\n' +\n  '${END}';`,
    `    client-key-data: «${base64(`${BEGIN}\n${LINE}`)}»`,
    `  tls.key: «${base64(`${armour('BEGIN', '')}\n${LINE}`)}»`,
    `$ base64 -w0 id_rsa\n«${base64(`${BEGIN}\n${LINE}`)}»`,
    `Private-Lines: 2\n«${LINE}»\n«${random(44)}»\nPrivate-MAC: 00`,
    `{"kty":"OKP","crv":"Ed25519","x":"${random(43)}","d":"«${random(43)}»"}`,
  ],
  URLs: lines(String.raw`
DATABASE_URL=postgres://app:«hunter»@db.example:5432/app
redis://:«s3cret»@cache:6379/0
mongodb+srv://root:«p@ss#w0rd»@cluster.example/db
amqp://guest:«ab/cd+ef=»@mq.example
origin	https://x-access-token:«${R}»@git.example/a/b.git (fetch)
origin	https://«${hex(40)}»@git.example/a/b.git (push)
smtp://me@mail.example:«hunter2»@smtp.example:587
{"url":"mysql:\/\/root:«hunter2»@db\/x"}
next=https%3A%2F%2Fme%3A«hunter»%40host%2F%3Faccess_token%3D«${R}»%26a
jdbc:oracle:thin:scott/«tiger»@db:1521
root:«hunter2»@tcp(db:3306)/app
jdbc:postgresql://db/app?user=app&password=«hunter»&ssl=true
https://api.example/v1?key=«${R}»&q=1
https://app.example/cb?code=«${R}»&state=x
https://app.example/#access_token=«${R}»&type=bearer
grant_type=refresh_token&refresh_token=«${R}»&client_secret=«${R}»
https://s3.example/o?X-Amz-Expires=60&X-Amz-Signature=«${hex(64)}»
https://blob.example/c?sv=2022&sig=«${R}%3D»
https://hooks.slack.com/services/«T0000/B0000/${random(24)}»
https://api.telegram.org/bot«1234567890:AA${random(33)}»/getMe`),
  'the environment': lines(`
PASSWORD=«hunter»
export DB_PASSWORD="«correct horse battery»"
export PGPASSWORD='«a"b»'
PGPASSWORD=«postgres» psql -h db
MYSQL_PWD=«hunter2» mysql
DB_PASS=«P@ss(w0rd)!»
DB_PASSWORD=«pa$$word»
DB_PASSWORD=«$ecr3t!x»
DB_PASSWORD=«my.long.phrase»
DB_PASSWORD=«Tr0ub4dor&3»
DB_PASSWORD=«correct horse battery staple»
DB_PASSWORD = «hunter»
ADMIN_PW=«hunter2»
DBPASS=«hunter2»
AWS_SECRET_ACCESS_KEY=«${random(20)}/+${random(18)}»
AWS_SESSION_TOKEN=«${random(300)}==»
STRIPE_KEY=«${R}»
AZURE_STORAGE_KEY=«${R}==»
PASSWORD_DB=«hunter»
AUTH_HEADER="Basic «${R}»"
APP_KEY=«base64:${random(43)}=»
KEY=«${R}»
GITHUB_PAT=«${R}»
SECRET_KEY_BASE=«${hex(128)}»
SECRET_KEY=«django-insecure-a(b)#c!d=e$f^g*0»
JWT_SECRET=«changeme» # rotate
NPMTOKEN=«${R}»
HEROKU_API_KEY=«123e4567-e89b-42d3-a456-426614174000»
BASIC_AUTH=«admin:hunter2»
MNEMONIC="«test walk nut penalty hip pave soap entry language right filter choice»"
declare -x API_TOKEN="«abc»"
     3→API_KEY=«abc123»
     3	SMTP_PASSWORD=«hunter»
+SESSION_SECRET=«keyboardcat»
-SESSION_SECRET=«keyboardcat»
.env:4:DB_PASSWORD=«hunter»
      - POSTGRES_PASSWORD=«example»
docker run -e POSTGRES_PASSWORD=«example» postgres
echo "API_KEY=«abc123»" >> .env
ENV API_TOKEN «abc123def»
$env:API_KEY = "«abc123»"
setx API_KEY "«abc123def»"
PASSWORD=\${PASSWORD:-«hunter2»}`),
  settings: [
    ...lines(String.raw`
password: «hunter»
  password: «correct horse battery staple»
    12→  password: «hunter»
+  password: «hunter»
config/db.yml:7:  password: «hunter»
      POSTGRES_PASSWORD: «postgres»
  password: «c2VjcmV0cGFzcw==»
  password: «Summer2024!»
  password: «pässwörd»
  password: «letmein!»
password=«Pa55!»
password: «my.dog»
user=bob password=«letmein!» host=db
{user: bob, password: «p@ss»}
password=«x9Kq»;
pw: «hunter2»
  password: «my.long-phrase!»
    token: «${R}»
    oauth_token: «${R}»
password = "«hunter»"
password = «hunter»
spring.datasource.password=«hunter»
aws_secret_access_key = «${random(40)}»
//registry.example/:_authToken=«123e4567-e89b-42d3-a456-426614174000»
_auth=«${base64('admin:hunter2')}»
{"auths":{"registry.example":{"auth":"«${base64('me:hunter2')}»"}}}
{"user":"me","password":"«hun\"ter»","n":1}
"{\"password\": \"«hunter»\", \"n\": 1}"
{'api_key': '«abc»'}
{"SecretAccessKey": "«${random(40)}»", "SessionToken": "«${R}»"}
{"name":"DB_PASSWORD","value":"«hunter»"}
{"key": "«${R}»"}
<password>«hunter»</password>
<entry key="password">«hunter»</entry>
db.example:5432:app:me:«hunter»
bindpw «hunter42»
password: &db «hunter»
password: !!str "«hunter»"
login user=bob pw=«Hunter42xq»
<add key="ApiKey" value="«abc123»"/>
Server=db;User Id=sa;Password=«hunter»;Encrypt=true
AccountName=me;AccountKey=«${random(86)}==»;EndpointSuffix=x
Endpoint=sb://x/;SharedAccessKeyName=Root;SharedAccessKey=«${random(43)}=»
host=db user=app password=«hunter» dbname=app
machine git.example login me password «hunter»
requirepass «hunter2»
PrivateKey = «${random(43)}=»
PresharedKey = «${random(43)}=»
    psk="«hunter hunter»"
CREATE USER app WITH PASSWORD '«hunter»';
create user app identified by '«hunter»';`),
    '- name: DB_PASSWORD\n  value: «hunter»',
    'password: |\n  «hunter»\nuser: me',
    'password: «hunter»\r\nuser: me\r\n',
    '\uFEFFpassword=«hunter»',
    '\u001b[36mAPI_KEY\u001b[0m=«abc123»',
  ],
  code: lines(`
const password = '«hunter»';
const apiKey: string = "«abc123»";
token := "«${R}»"
connect(host="db", password="«hunter»")
new Client({ apiKey: '«abc123»', retries: 3 })
'password' => '«hunter»',
os.environ["API_KEY"] = "«abc123»"
os.getenv("DB_PASSWORD", "«hunter2»")
const secret = process.env.JWT_SECRET || '«keyboardcat»';
define('DB_PASSWORD', '«hunter»');
#define WIFI_PASSWORD "«hunter»"
let password = String::from("«hunter»");
char password[] = "«hunter»";
requests.get(url, auth=('me', '«hunter»'))
config.setPassword("«hunter2»");
app.secret_key = b'«abc123»'`),
  commands: lines(String.raw`
mysql -u root -p«hunter» app
mysqldump --password=«hunter» app
tool --password «hunter» --verbose
tool --api-key "«abc def»"
tool --token «${R}»
curl -s -u admin:«hunter» https://api.example
curl --user 'admin:«hun ter»' https://api.example
curl -d 'user=me&password=«hunter»' https://app.example
curl -d "{\"password\":\"«hunter»\"}" https://app.example
sshpass -p «hunter» ssh -p 22 me@host
docker login -u me -p «hunter» registry.example
echo "«hunter2»" | docker login -u me --password-stdin
echo «hunter2» | sudo -S ls
redis-cli -h cache -a «hunter» ping
sqlcmd -S db -U sa -P '«hunter»'
java -Ddb.password=«hunter» -jar app.jar
openssl pkcs12 -passin pass:«hunter» -in a.p12
kubectl create secret generic db --from-literal=pw=«hunter» --from-literal dsn='«hunter two»' --from-literal=k=$KEY -n shop
rabbitmqctl add_user app «hunter»
htpasswd -bc users me «hunter»
ssh-keygen -N "«hunter»" -f id
ConvertTo-SecureString "«hunter»" -AsPlainText
keytool -storepass «changeit» -list
kubectl create secret generic db --from-literal=password=«hunter»
helm install db --set auth.password=«hunter» chart
aws configure set aws_secret_access_key «${random(40)}»
npm config set //registry.example/:_authToken «${R}»
gh secret set API_KEY --body "«abc123»"`),
  headers: lines(`
curl -H "Authorization: Bearer «abc»" https://api.example
> Authorization: Basic «${base64('me:hunter2')}»
> authorization: token «${hex(40)}»
Proxy-Authorization: Basic «${base64('a:b')}»
Authorization: «${R}»
Authorization: Digest «username="me", response="${hex(32)}"»
headers: { Authorization: 'Bearer «abc123»' }
curl -H 'X-Api-Key: «abcdef»' https://api.example
curl -H "PRIVATE-TOKEN: «${random(20)}»"
> Cookie: «sid=abc; theme=dark»
< set-cookie: «sid=abc; Path=/; HttpOnly»
curl -H 'Cookie: «sid=abc»' https://app.example
curl -b '«sid=abc»' https://app.example
use Bearer «${R}» for it`),
  prose: lines(`
my password is «hunter2»
my password is «s3cr»
Generated root password: «hunter»
The API key is «${R}».
the admin password is "«hunter»"
Here is the token: «${R}»
**Password:** «Hunter2!»
Login: admin / Password: «Hunter2!»
| password | «Hunter2!» |
Remember password=«made-up-value-0123456789»`),
  tables: [
    'username,password\nadmin,«Summer2026x»\nann,\nbob,«hunter22»',
    `Access key ID,Secret access key\n«${TOKENS[0]}»,«${random(40)}»`,
    '"name";"password";"token"\n"Ann Lee";"«hunter22»";"«abc123def»"',
    ' id | password  | role\n----+-----------+-----\n  1 | «hunter22»  | admin2024',
    '| User | API key |\n|---|---|\n| ann | «abc123def» |',
    '│ user │ password │\n├──────┼──────────┤\n│ ann  │ «hunter22» │\n└──────┴──────────┘',
    '│ Secret Key │ «abc123def» │',
  ],
  'Kubernetes Secrets': [
    'apiVersion: v1\ndata:\n  DATABASE_URL: «cG9zdGdyZXM6Ly9kYg==»\n  user: «YW5u»\nkind: Secret\nmetadata:\n  name: db',
    'kind: Secret\napiVersion: v1\nstringData:\n  # For the app\n  dsn: «"a b"»\n\n  app.ini: |\n    «[main]»\ntype: Opaque',
    'items:\n- apiVersion: v1\n  data:\n    dsn: «YW5u»\n  kind: Secret\n- apiVersion: v1\n  data:\n    mode: fast\n  kind: ConfigMap',
    'apiVersion: v1\nkind: Secret\ndata:\n  dsn: {{ .Values.dsn }}\n  host: «ZGI=»\n---\ndata:\n  mode: fast',
    '{\n  "apiVersion": "v1",\n  "data": {\n    "dsn": "«YW5u»",\n    "host": "«ZGI=»"\n  },\n  "kind": "Secret"\n}',
    '{"apiVersion":"v1","data":{"dsn":"«YW5u»"},"kind":"Secret","metadata":{"name":"db"}}',
    'apiVersion: v1\nkind: Secret\nmetadata:\n  ownerReferences:\n  - apiVersion: v1\n    kind: Pod\ndata:\n  dsn: «YW5u»',
    'apiVersion: v1\nkind: Secret\nstringData:\n  config: |\n    apiVersion: «v1»\n  dsn: «YW5u»',
    ' apiVersion: v1\n kind: Secret\n data:\n-  dsn: «YW5u»\n+  dsn: «ZGI=»\n   host: «ZGI=»',
    'apiVersion: v1\nkind: Secret\ndata:\n{{- if .Values.db }}\n  dsn: «YW5u»\n{{- end }}',
    'apiVersion: v1\nkind: Secret\ndata: «{dsn: YW5u}»',
    '{"out":"apiVersion: v1\\nkind: Secret\\ndata:\\n  dsn: «YW5u»","exit":0}',
    '[{"kind":"Secret","apiVersion":"v1","data":{"dsn":"«YW5u»"}},{"kind":"ConfigMap","data":{"mode":"fast"}}]',
    '{"apiVersion":"v1","kind":"Secret","stringData":{"app":"«{\\"a\\":\\n1}»","dsn":"«YW5u»"}}',
  ],
  'coloured output': [
    '\x1b[34;1m"password"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"«hunter»"\x1b[0m',
    'DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=«hunter»',
    '\x1b[1mpass\x1b[0mword: «hunter22»',
    `\x1b[01;31m\x1b[K«ghp_\x1b[m\x1b[K${random(36)}» ok`,
  ],
  'the lines after a name': [
    `Here is the API key:\n\n«${R}»`,
    'my password is:\n```\n«Summer2026x»\n```',
    'password:\n  «Summer2026x»',
    'variable "db_password" {\n  description = "For the app"\n  type = string\n  default = "«hunter»"\n}',
    '{\n  "Name": "/prod/db/password",\n  "Type": "SecureString",\n  "Value": "«hunter»",\n  "Version": 1\n}',
    '{\n  "db_password": {\n    "sensitive": true,\n    "type": "string",\n    "value": "«hunter»"\n  }\n}',
    '{\n  "Name": "/prod/dsn",\n  "Type": "SecureString",\n  "Value": "«host=db key=hunter»",\n  "Version": 1\n}',
    '{"Name":"/prod/dsn","Type":"SecureString","Value":"«hunter»","Version":1}',
    '{"outputs": {"db_password": {"value": "«hunter»", "type": "string"}}}',
    '[{"name": "DB_PASSWORD", "slotSetting": false, "value": "«hunter»"}]',
    '<key>API_KEY</key>\n<string>«hunter»</string>',
  ],
  'snapshots of a page': [
    '- textbox "Email" [ref=e2]: ann@example.com\n- textbox "Password" [active] [ref=e3]: «hunter two»\n- button "Show password" [ref=e4]: Show',
    '- textbox "Confirm password *" [ref=e5]:\n  - /placeholder: Again\n  - text: «hunter»',
    '- textbox "New password" [ref=e9]:\n  - /placeholder: Type\n- text: Welcome',
  ],
  'other languages': lines(`
数据库密码：«Summer2026x»，请连接
密码是«Summer2026x»
パスワードは«Summer2026x»です
Passwort: «Summer2026x»
Mot de passe : «Summer2026x»
Пароль: «Summer2026x»
DB_SENHA=«Summer2026x»
password：«Summer2026x»`),
  'calls and messages': lines(`
smtp.login("ann@example.com", "«hunter»")
doLogin('ann', '«hunter»')
cy.get('[name=password]').type('«hunter»')
page.fill('input[type="password"]', '«Summer2026x»')
createHmac('sha256', '«hunter»')
wandb login «${hex(40)}»
onLogin('ann@example.com', '«hunter»')
withAuth('ann', '«hunter»')
login('github', '«Summer2026x»')
HTTPBasicAuth('ann', '«hunter»')
HTTPBasicAuth('gitlab', '«hunter»')
login('github', '«HunterHunter»')
new NetworkCredential("admin", "«hunter»")
DriverManager.getConnection(url, "root", "«hunter»")
jwt.sign({ id: 1, role }, '«hunter»')
{"ParameterKey":"DBPassword","ParameterValue":"«hunter»"}
A temporary password is generated for root@localhost: «Summer2026x»
API key – «${R}»
«${TOKENS[0]}» / «${random(40)}»
https://mainnet.infura.io/v3/«${hex(32)}»
The password for the staging database is «Summer2026x»
API Key (read only): «${R}»
password -> «Summer2026x»
The password for "ann+db@example.com" is «Summer2026x»
{role:"arn:aws:iam::123456789012:role/app",password:"«Summer2026x»"}
passphrase = "«Too many cooks spoil the broth»"
DB_PASSWORD="«Password»"
password: «&Summer2026x» # staging
user admin, pass «${random(20)}»
echo «${R}» | gh auth login --with-token
az keyvault secret set --name db --value «hunter»
twine upload -u ann -p «hunter» dist/*
cy.get('#password').type('«hunter»')
driver.find_element(By.ID, "password").send_keys("«hunter»")
fill_in 'Password', with: '«hunter»'
sqlplus scott/«tiger»@db:1521/orcl
dotnet user-secrets set "Db:Main" "«hunter»"
dotnet nuget push a.nupkg -k «hunter»`),
  'card numbers': lines(`
card «4111111111111111» expires
«4111 1111 1111 1111»
«5500-0000-0000-0004»
«3782 822463 10005»
me,«4242424242424242»,12/30`),
};

export const HARMLESS = [
  '{"pass": {"default": "Required children are present"}}',
  'apiVersion: v1\nkind: Job\nspec:\n  from:\n    kind: Secret\n  data:\n    mode: fast',
  "apply({\n  apiVersion: 'v1',\n  kind: 'Secret',\n});\nreply({\n  data: {\n    rows: all(),\n  },\n});",
  'apiVersion: v1\nkind: SecretStore\ndata:\n  mode: fast',
  'connect(\n  host, password,\n  retries, timeout\n)',
  'import {\n  generateSecret,\n  importPKCS8,\n}',
  'if not token:\n    raise401()',
  'secret:\n  name2024: x',
  'name,tokens\nann,model2024',
  'secret: &mut Sha256Hasher\n',
  ...lines(`
errors.password = 'Must be at least 8 characters';
RESET_PASSWORD = '/auth/reset-password'
CHANGE_PASSWORD: 'auth/changePassword',
"generate-password": "^1.7.1",
private_key = "~/.ssh/id_rsa"
"Passwort": "Contraseña",
implementation 'io.jsonwebtoken:jjwt:0.9.1'
rpassword = "7.3"
API_KEY=your_api_key_here
arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/db-AbC123
tokenAddress: '0x${hex(40)}'
密码：至少8个字符
[sudo] password for ann: Sorry, try again.`),
  ...lines(`
commit ${hex(40)}
sha256:${hex(64)}
"integrity": "sha512-${random(86)}=="
id 123e4567-e89b-42d3-a456-426614174000
order 1234567890123456 at 1735689600000 and 1735689600000000000
2026-01-02T07:10:02.123Z 20260102071002 0.4111111111111111
input_tokens: 1505, max_tokens=4096
{"tokens": {"input": 1505}, "token_count": 1505}
const token = getToken();
const token = await fetchToken(id)
password: string;
  password: string
  token?: Token
onLogin('google','popup')
handleLogin('github', 'redirect')
def login(user, password: str = None):
    password = request.form["password"]
    self.password = password
  password: typed!,
password=options.password
connect(password=password, token=args.token)
{ password: hashedPassword, apiKey: config.apiKey }
const apiKey = process.env.API_KEY;
API_KEY = os.environ["API_KEY"]
if (token === 'string') next();
input("Password: ")
<input type="password" name="password" placeholder="Password">
password: 'Enter your password'
API_KEY=\${API_KEY} TOKEN=$(cat file) PASSWORD="$PASSWORD"
token: \${{ secrets.GITHUB_TOKEN }}
PASSWORD=
PWD=/home/me/app
SSH_AUTH_SOCK=/tmp/ssh-${random(10)}/agent.1234
PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://app.example/token
  id-token: write
secretName: db-credentials
key: user_profile_2024
<li key="item-12345678901234">
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
Send the Bearer token in the header
Pass the --password flag, or the password is read from the terminal.
The password is incorrect. The token is expired.
Shipping address: Secretary of State
Author: Dev <dev@mail.example>
PASS: test_login (0.12s)
--- PASS: TestLogin2 (0.00s)
Tests: 12 passed, 1 failed
https://app.example:8080/a@b git@git.example:a/b.git
mkdir -p a/b && ssh -p 22 host && docker run -p 80:80 -u 1000:1000 app
mysql -u root -p app
task-${random(24)} sk-learn-compatible-estimators`),
  `if (text.startsWith('${BEGIN}')) {\n  return parse(text);\n}`,
  `-----BEGIN PUBLIC KEY-----\n${LINE}\n-----END PUBLIC KEY-----`,
];
