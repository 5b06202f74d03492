import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, hasCode, isWithin, withoutSecrets } from '@farero/base';
import { gitErrorOf, resolveRef, runGit, runRaw, tryGit, withoutFilters, type Git } from '../git/git.ts';
import { formatOfId } from '../git/objects.ts';
import { realPathOf } from '../paths.ts';
import { pickVariables } from '../process/environment.ts';
import { toText } from '../raw-paths.ts';
import type { SavedWork } from '../save/save-work.ts';
import { inspectWorkspace } from '../workspace/inspect-workspace.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What git's credential helpers and ssh look for. */
const LOGIN_VARIABLES = /^(SSH_|GIT_SSH|GIT_SSL|GIT_ASKPASS|GCM_|GH_|GITHUB_TOKEN|DBUS_|XDG_)/;
const REMOTE_BRANCHES = 'refs/remotes/origin';

/** A copy of another machine's workspace, from its remote. No agent works in it, and it holds no address or login. */
export class RemoteCheckout {
  readonly root: string;
  readonly #git: Git;
  readonly #pinned: Workspace;
  readonly #branch: string;
  /** The branch's tip on the remote, if it exists. */
  #pushed: string | undefined;

  /** Checks out the pinned commit in a new folder. `branch` is the run's, and begins the names of its side branches. */
  static async open(pinned: Workspace, folder: string, branch: string): Promise<RemoteCheckout> {
    await mkdir(folder, { recursive: true });
    const checkout = new RemoteCheckout(pinned, folder, branch);
    const git = checkout.#git;
    const { commit = '' } = pinned;
    await runGit(git, ['init', '--quiet', '--template=', `--object-format=${formatOfId(commit)}`]);
    await checkout.#online(
      'fetch',
      ['--no-tags'],
      [
        `${commit}:refs/farero/pinned`,
        `refs/heads/${branch}*:${REMOTE_BRANCHES}/${branch}*`,
        // Side branches keep their names, so that a later save takes a new name and replaces nothing.
        `refs/heads/${branch}-*:refs/heads/${branch}-*`,
        `refs/farero/${branch}-*:refs/farero/${branch}-*`,
      ],
    );
    checkout.#pushed = await resolveRef(git, `${REMOTE_BRANCHES}/${branch}`);
    await checkout.#checkOut('refs/farero/pinned');
    return checkout;
  }

  private constructor(pinned: Workspace, root: string, branch: string) {
    this.root = root;
    this.#git = { cwd: root, env: process.env };
    this.#pinned = pinned;
    this.#branch = branch;
  }

  /** Fetches a commit of another branch, if the remote has it. */
  async tryFetch(commit: string): Promise<void> {
    await this.#online('fetch', ['--no-tags'], [commit]).catch((error: unknown) => {
      if (!hasCode(error, 'fetch-failed')) throw error;
    });
  }

  /** Moves on to the work that has been pushed so far, and gives the workspace as it then is. */
  async catchUp(): Promise<Workspace> {
    if (this.#pushed !== undefined) await this.#checkOut(this.#pushed);
    const { root = '', path: start, mergeBase } = this.#pinned;
    const inside = path.relative(root, start);
    const folder = realPathOf(path.join(this.root, inside));
    if (folder === undefined || !isWithin(realPathOf(this.root) ?? this.root, folder)) {
      const hint = 'Start the run in a folder that has committed files.';
      throw new FareroError('refused', 'no-workspace', `The repository has no folder ${inside}.`, { hint });
    }
    // The base's name only has meaning in the checkout where the run was started.
    return { ...(await inspectWorkspace(folder)).workspace, base: mergeBase, mergeBase };
  }

  /** Pushes the run's branch, and returns its work since the pinned commit. Fails if someone else has moved it. */
  async pushBranch(tip = this.#pushed): Promise<SavedWork | undefined> {
    if (tip === undefined) return undefined;
    const ref = `refs/heads/${this.#branch}`;
    // Forced, since each save replaces the commit that holds what an agent left uncommitted.
    if (tip !== this.#pushed)
      await this.#online('push', [`--force-with-lease=${ref}:${this.#pushed ?? ''}`], [`${tip}:${ref}`]);
    this.#pushed = tip;
    const { commit: from = '' } = this.#pinned;
    const args = ['diff-tree', '-r', '-z', '--name-only', 'refs/farero/pinned', tip, '--'];
    return { branch: this.#branch, from, to: tip, files: (await runRaw(this.#git, args)).map(toText) };
  }

  /** Pushes a side branch with its refs under `refs/farero/`. Fails if someone else has moved it. */
  async pushSideBranch(name: string): Promise<void> {
    const [ref, seen] = [`refs/heads/${name}`, `${REMOTE_BRANCHES}/${name}`];
    const pushed = await resolveRef(this.#git, seen);
    await this.#online(
      'push',
      ['--atomic', `--force-with-lease=${ref}:${pushed ?? ''}`],
      [`${ref}:${ref}`, `+refs/farero/${name}/*:refs/farero/${name}/*`],
    );
    await runGit(this.#git, ['update-ref', seen, ref]);
  }

  async #checkOut(commit: string): Promise<void> {
    await runGit(await withoutFilters(this.#git), ['checkout', '--quiet', '--detach', commit, '--']);
  }

  async #online(verb: 'fetch' | 'push', flags: string[], refs: string[]): Promise<void> {
    const { url = '' } = this.#pinned.remote ?? {};
    const logins = Object.keys(process.env).filter((name) => LOGIN_VARIABLES.test(name));
    const variables = {
      ...pickVariables(process.env, logins),
      GIT_ALLOW_PROTOCOL: 'https:http:ssh:git',
      GIT_TERMINAL_PROMPT: '0',
    };
    const result = await tryGit({ ...this.#git, variables }, [verb, '--quiet', ...flags, '--', url, ...refs]);
    if (result.code === 0) return;
    const complaint = result.timedOut
      ? gitErrorOf(result)
      : result.stderr.trim().split('\n').slice(0, 3).join(' ');
    throw new FareroError(
      'failed',
      `${verb}-failed`,
      withoutSecrets(`git ${verb} failed for ${url}: ${complaint}`),
      {
        hint: "Check that the worker's git can reach it, and may push to farero/ branches.",
      },
    );
  }
}
