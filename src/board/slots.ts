// Optional skills that a seat may lean on. None of them ever stops work.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

const SLOTS = ['memory', 'taste'];
const SKILL_FOLDERS = ['.claude/skills', '.agents/skills', '.cursor/skills'];

export interface SlotCheck {
  name: string;
  state: 'pass' | 'warn' | 'fail';
  detail: string;
}

export function checkSlots(): SlotCheck[] {
  return SLOTS.map((slot): SlotCheck => {
    const name = `slot: ${slot}`;
    const variable = `SHADOW_SLOT_${slot.toUpperCase()}`;
    const bound = process.env[variable]?.trim();
    if (bound?.toLowerCase() === 'off') return { name, state: 'pass', detail: `off, by ${variable}` };
    if (bound) {
      return isAbsolute(bound) && existsSync(bound)
        ? { name, state: 'pass', detail: `${bound}, by ${variable}` }
        : { name, state: 'fail', detail: `${variable} must be "off", or an absolute path that exists` };
    }
    const found = SKILL_FOLDERS.map((folder) => join(homedir(), folder, slot, 'SKILL.md')).find(existsSync);
    return found
      ? { name, state: 'pass', detail: found }
      : { name, state: 'warn', detail: 'absent; everything runs without it' };
  });
}
