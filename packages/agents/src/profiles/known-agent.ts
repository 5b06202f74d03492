import type { Profile } from './profile.ts';

/** An agent program that farero has a profile for. Light to import: the profile itself is loaded at launch. */
export interface KnownAgent {
  title: string;
  /** The release that the profile is tested against, and that farero installs. */
  npm: { name: string; version: string };
  /** The program that this package installs, and the arguments that make it speak ACP. */
  command: [string, ...string[]];
  /** The oldest major version of Node that runs it. Absent for a native program. */
  node?: number;
  /** The user's variables that it may see: its keys, endpoints and folders, and none that picks a model. */
  variables: string[];
  /** Names the key or stored login that it would use, without asking any server. */
  findLogin(env: Readonly<Record<string, string>>): Promise<string | undefined>;
  /** How to log in, as a sentence. */
  loginHint: string;
  loadProfile(): Promise<Profile>;
}
