import { FareroError } from '@farero/base';
import type { Environment } from '../process/environment.ts';
import { askGit } from './git.ts';

/** An older git ignores `GIT_CONFIG_COUNT`, by which the engine turns a repository's hooks and filters off. */
const MINIMUM = { major: 2, minor: 31 };

/** The version of the git on `PATH`. Refused if that is too old to be run safely. */
export async function requireGitVersion(env: Environment): Promise<string> {
  const answer = (await askGit({ cwd: '/', env }, ['--version'])) ?? '';
  const [version = 'of an unknown version', major = 0, minor = 0] = /(\d+)\.(\d+)\S*/.exec(answer) ?? [];
  if (Number(major) > MINIMUM.major || (Number(major) === MINIMUM.major && Number(minor) >= MINIMUM.minor))
    return version;
  const message = `This is git ${version}, which cannot be kept from running a repository's own programs.`;
  throw new FareroError('refused', 'git-too-old', message, {
    hint: `Put git ${MINIMUM.major}.${MINIMUM.minor} or later on your PATH.`,
  });
}
