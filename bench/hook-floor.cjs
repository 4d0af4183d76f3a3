// node hook-floor.cjs DRIVER DATABASE: the least that any hook on this design must do. It signs its input and stores
// it durably, with no guard, redaction, chain, tree or check.
const { createPrivateKey, hash, sign } = require('node:crypto');
const { readFileSync } = require('node:fs');

const [driverPath, databasePath] = process.argv.slice(2);
const driver = { exports: {} };
process.dlopen(driver, driverPath);
const text = readFileSync(0, 'utf8');
const jwk = { kty: 'OKP', crv: 'Ed25519', d: 'A'.repeat(43), x: '' };
const signature = sign(null, hash('sha256', text, 'buffer'), createPrivateKey({ format: 'jwk', key: jwk }));

const db = new driver.exports.DatabaseSync(databasePath);
db.exec(
  'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS log (text, signature)',
);
db.prepare('INSERT INTO log VALUES (?, ?)').run(text, signature);
db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
process.exit();
