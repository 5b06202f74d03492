import { claude } from './claude/agent.ts';
import { codex } from './codex/agent.ts';
import { gemini } from './gemini/agent.ts';
import type { KnownAgent } from './profile.ts';
import { opencode } from './opencode/agent.ts';

/** By the name that a provider's `profile` gives. */
export const KNOWN_AGENTS: Readonly<Record<string, KnownAgent>> = { claude, codex, gemini, opencode };
