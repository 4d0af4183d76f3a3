// What a host declares so that attach, detach, audit and doctor can serve it. A host reads and writes nothing.
import type { Json, JsonObject } from '../../json.ts';
import type { Verdict } from './check.ts';
import type { Launchers } from './launchers.ts';

export interface HostSetup {
  /** As typed on the command line, and as passed to the hook. */
  name: string;
  title: string;
  /** The host is installed if one of these exists. It is never run. */
  traces(machine: Machine): string[];
  /** For the root of one project, or without it for the user. A scope that the host lacks has no changes. */
  changes(machine: Machine, project?: string): Change[];
  /** The host runs a hook once when both scopes name it. Otherwise user scope replaces project scope. */
  mergesScopes?: boolean;
  /** The file or folder that `shadow import` reads past sessions from. */
  transcripts?(machine: Machine): string;
  /** When it last worked, in Unix milliseconds, where the times of its files do not tell. */
  workedAt?(transcripts: string): Promise<number>;
  /** What the user must still do after attaching. */
  advice?(machine: Machine, project?: string): string[];
  /** What else can keep an attached host from calling us. */
  checks?(machine: Machine, project?: string): Check[];
}

export interface Machine {
  userHome: string;
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
  shadowHome: string;
  launchers: Launchers;
}

export type Check = Verdict & { name: string };

/** Changes are saved in SHADOW_HOME, less their functions, so that a later version can still undo them. */
export type Change = JsonChange | BlockChange | FileChange;

interface Located {
  /** An absolute path. */
  file: string;
  /** Doctor expects events from a host that has a change for `hooks`. */
  purpose: 'hooks' | 'mcp' | 'briefing' | 'git ignore';
}

export interface JsonChange extends Located {
  /** An entry is appended to the array at `path`. A member is set at `path`, unless someone else's is there. */
  kind: 'entry' | 'member';
  path: string[];
  value: Json;
  /** Whether the host reads comments and trailing commas. If not, a file with them is refused. */
  allowsComments?: boolean;
  /** Top-level members that the host needs in this file, such as a version. Added only where absent. */
  requires?: JsonObject;
}

/** Lines appended, under a `#` comment, to a TOML, YAML or text file. */
export interface BlockChange extends Located {
  kind: 'block';
  lines: string[];
  /** The source of a pattern for lines that cannot stand without ours when they follow, such as TOML keys. */
  continuation?: string;
  /** Throws, naming the line, on text that the host cannot read. Called before and after the edit. */
  parse?(text: string): unknown;
  /** Whether text without our block already defines what the block would. */
  isTaken?(text: string): boolean;
}

/** A whole file of ours. One that someone else wrote is left alone. */
export interface FileChange extends Located {
  kind: 'file';
  text: string;
  isExecutable?: boolean;
}
