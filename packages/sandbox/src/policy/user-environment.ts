import { isAbsolute } from 'node:path';
import { memoize } from '@farero/base';
import { workTreeAround } from '../git/git-folders.ts';
import { readAllSettings, readSettingsFile, type GitSetting } from '../git/settings.ts';
import { futurePathOf, statsOf } from '../paths.ts';
import { distrustCheckout } from '../process/engine-path.ts';
import type { Environment } from '../process/environment.ts';
import { findToolchains } from '../toolchains/find-toolchains.ts';
import { sharedFolderTest } from '../toolchains/folders.ts';
import type { Toolchains } from '../toolchains/toolchains.ts';

/** For an account with no home folder of its own, as in many containers. */
const FALLBACK_HOME = '/home/farero';

/** What the sandboxes of one run take from the person's machine. Each part is looked up once, when it is needed. */
export class UserEnvironment {
  readonly env: Environment;
  /** The top of the person's work, as a real path. A writer or a commit may have put anything there. */
  readonly checkout: string | undefined;
  readonly #folder: string;
  readonly #gitFiles = new Map<string, Promise<GitSetting[]>>();
  readonly #gitFolders = new Map<string, Promise<GitSetting[]>>();
  #toolchains: Toolchains | undefined;

  /** `folder` is where the person works, since their git settings may depend on it. */
  constructor(folder = '/', env: Environment = process.env) {
    this.#folder = folder;
    this.env = env;
    const [real, isShared] = [futurePathOf(folder), sharedFolderTest(env)];
    this.checkout = [workTreeAround(real) ?? real, real].find((top) => !isShared(top));
    if (this.checkout !== undefined) distrustCheckout(this.checkout, env);
  }

  /** The path of `HOME` inside a sandbox. */
  get home(): string {
    const { HOME: home = '' } = this.env;
    return isAbsolute(home) && futurePathOf(home) !== '/' ? home : FALLBACK_HOME;
  }

  toolchains(): Toolchains {
    return (this.#toolchains ??= findToolchains(
      { ...this.env, HOME: this.home },
      { workspace: this.#folder },
    ));
  }

  /** The git settings that apply in the person's folder. */
  gitSettings(): Promise<GitSetting[]> {
    return this.gitSettingsAt(this.#folder);
  }

  gitSettingsAt(folder: string): Promise<GitSetting[]> {
    return memoize(this.#gitFolders, folder, () =>
      readAllSettings({ cwd: statsOf(folder)?.isDirectory() ? folder : '/', env: this.env }),
    );
  }

  /** The git settings in one of a repository's own files. */
  gitSettingsIn(file: string): Promise<GitSetting[]> {
    return memoize(this.#gitFiles, file, () => this.#readGitFile(file));
  }

  async #readGitFile(file: string): Promise<GitSetting[]> {
    // Usually it is the repository's main file, which `gitSettings` has read.
    const local = (await this.gitSettings()).filter(({ scope }) => scope === 'local');
    return local[0]?.file === file ? local : readSettingsFile(file, this.env);
  }
}
