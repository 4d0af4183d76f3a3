// Every host that can be attached.
import { ShadowError } from '../../error.ts';
import { aider } from '../hosts/aider/setup.ts';
import { claudeCode } from '../hosts/claude-code/setup.ts';
import { claudeDesktop } from '../hosts/claude-desktop/setup.ts';
import { cline } from '../hosts/cline/setup.ts';
import { codex } from '../hosts/codex/setup.ts';
import { copilot } from '../hosts/copilot/setup.ts';
import { cursor } from '../hosts/cursor/setup.ts';
import { geminiCli } from '../hosts/gemini-cli/setup.ts';
import { kiloCode } from '../hosts/kilo-code/setup.ts';
import { opencode } from '../hosts/opencode/setup.ts';
import { rooCode } from '../hosts/roo-code/setup.ts';
import { windsurf } from '../hosts/windsurf/setup.ts';
import { zed } from '../hosts/zed/setup.ts';
import type { HostSetup } from './contract.ts';

// biome-ignore format: one host a line
export const HOSTS: HostSetup[] = [
  claudeCode,
  codex,
  geminiCli,
  opencode,
  cursor,
  cline,
  windsurf,
  copilot,
  zed,
  claudeDesktop,
  kiloCode,
  rooCode,
  aider,
];

export function hostNamed(name: string): HostSetup {
  const host = HOSTS.find((known) => known.name === name.toLowerCase());
  if (host) return host;
  const names = HOSTS.map((known) => known.name).join(', ');
  throw new ShadowError('USAGE', `there is no host named "${name}"`, `choose from ${names}`);
}
