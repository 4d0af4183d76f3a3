// A timestamp authority on loopback: `openssl ts`, with a certificate that it signs itself.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

const SETTINGS = `[tsa]
serial = serial
signer_cert = cert.pem
signer_key = key.pem
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
`;

/** Returns its address. It ends with this process. */
export async function startAuthority(cwd: string): Promise<string> {
  const openssl = (args: string): Buffer => execFileSync('openssl', args.split(' '), { cwd, stdio: 'pipe' });
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'tsa.cnf'), SETTINGS);
  const purpose = 'extendedKeyUsage=critical,timeStamping';
  openssl(
    `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=Bench -addext ${purpose}`,
  );
  const server = createServer(async (request, response) => {
    writeFileSync(join(cwd, 'query'), await buffer(request));
    response.end(openssl('ts -reply -config tsa.cnf -section tsa -queryfile query'));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
