// The dashboard's files, which lie in dist/dashboard. They hold nothing of the ledger, so anyone may have them.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Refused } from '../failure.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect', 'worker'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
].join('; ');

export function asset(name: string, acceptEncoding = '', edit?: (text: string) => string): Response {
  const folder = join(import.meta.dirname, 'dashboard');
  if (!readdirSync(folder).includes(name)) {
    throw new Refused(404, 'NOT_FOUND', 'the dashboard has no such file', 'reload the page');
  }
  const stored = readFileSync(join(folder, name));
  const bytes = edit?.(stored.toString()) ?? stored;
  const isZipped = /\bgzip\b/.test(acceptEncoding);
  return new Response(isZipped ? gzipSync(bytes) : bytes, {
    headers: {
      'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
      'Content-Security-Policy': POLICY,
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Resource-Policy': 'same-origin',
      'Referrer-Policy': 'same-origin',
      ...(isZipped && { 'Content-Encoding': 'gzip' }),
    },
  });
}
