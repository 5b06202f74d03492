// Fetches the pull request into a repository of the action's own, and checks out its base. The pull request's files are
// never checked out, so no program outside the sandbox can take settings or code from them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import path from 'node:path';
import { fail, placesIn, required, setOutputs } from './job.mjs';

const number = process.env.PULL_REQUEST ?? '';
if (!/^[1-9]\d*$/.test(number))
  fail(
    'There is no pull request to review. Run on pull_request, or give its number as the input pull-request.',
  );

const folder = mkdtempSync(path.join(required('RUNNER_TEMP'), 'farero-'));
const { repository } = placesIn(folder);
const url = `${required('GITHUB_SERVER_URL')}/${required('GITHUB_REPOSITORY')}.git`;
const [merge, head] = [`refs/pull/${number}/merge`, `refs/pull/${number}/head`];
// In the environment of one process, so that no file that a reviewer can read holds the token.
const login = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
  GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${required('GH_TOKEN')}`)}`,
};

mkdirSync(repository);
git(['init', '--quiet']);
git(['remote', 'add', 'origin', url]);
git(['fetch', '--quiet', '--no-tags', 'origin', `${merge}:${merge}`, `${head}:${head}`], {
  env: login,
  advice: 'The pull request must be open and free of conflicts, and the token must be able to read contents.',
});
// The event's `base.sha` can be older than what the pull request has merged in, which would then count as its change.
const base = git(['rev-parse', '--verify', `${merge}^1`]);
git(['checkout', '--quiet', '--detach', base]);
setOutputs({ folder, base });

/**
 * @param {string[]} args
 * @param {{ env?: Record<string, string>, advice?: string }} [options]
 * @returns {string}
 */
function git(args, { env, advice = 'The log has the reason.' } = {}) {
  const { status, stdout } = spawnSync('git', args, {
    cwd: repository,
    env: { ...process.env, GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  return status === 0 ? stdout.trim() : fail(`git ${args[0]} failed. ${advice}`);
}
