// From version 22, Node can keep the code that it compiles, which shortens the start of a large adapter.
import { existsSync } from 'node:fs';
import type { LaunchOptions } from './conversation.ts';
import type { Access } from './profiles/access.ts';
import type { Launch } from './profiles/profile.ts';

/**
 * Later agents run what is in the cache, so only a sandboxed agent with no task may fill it: one that lists its models,
 * with no workspace and no prompt. A task's agent gets it read-only.
 */
export function compileCacheAccess(
  { provider: { compileCache: folder }, sandbox }: LaunchOptions,
  { env, task }: Pick<Launch, 'env' | 'task'>,
): Access {
  if (folder === undefined || sandbox === undefined || env.NODE_COMPILE_CACHE !== undefined) return {};
  const variables = { NODE_COMPILE_CACHE: folder };
  if (task === undefined) return { env: variables, writable: [folder] };
  return existsSync(folder) ? { env: variables, readable: [folder] } : {};
}
