import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';

const SYSTEM_PATH = [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'];
/** A backstop for a run that hangs. */
const LONGEST_COMMAND_MS = 300_000;

export type Command = ResultPromise<{ reject: false }>;

/** The folder of one run: its own HOME, store and repository. Every process of the run carries its path. */
export class Site {
  readonly folder: string;
  readonly home: string;
  readonly database: string;
  readonly script: string;

  constructor(folder: string) {
    this.folder = folder;
    this.home = path.join(folder, 'home');
    this.database = path.join(this.home, 'farero.db');
    this.script = path.join(folder, 'script.json');
  }

  /** Makes the folders and the repository, and installs the package. */
  async prepare(farero: string, manifest: object, script: object): Promise<void> {
    const at = (name: string): string => path.join(this.folder, name);
    for (const name of ['bin', 'user', 'work', 'package']) await mkdir(at(name), { recursive: true });
    // bubblewrap is started with no environment, so the path that it is found by is all that can name the site.
    const bwrap = SYSTEM_PATH.map((folder) => path.join(folder, 'bwrap')).find((file) => existsSync(file));
    if (bwrap !== undefined) await symlink(bwrap, at('bin/bwrap'));
    await writeFile(this.script, JSON.stringify(script));
    await writeFile(at('package/plugin.json'), JSON.stringify(manifest));
    await writeFile(at('work/app.js'), 'one\n');
    const identity = ['-c', 'user.name=Soak', '-c', 'user.email=soak@example.invalid'];
    await this.#require('git', ['init', '--initial-branch=main']);
    await this.#require('git', ['add', '.']);
    await this.#require('git', [...identity, 'commit', '-m', 'Begin']);
    await this.#require(process.execPath, [farero, 'plugins', 'install', at('package'), '--yes']);
  }

  launch(program: string, args: string[]): Command {
    return execa(program, args, {
      cwd: path.join(this.folder, 'work'),
      env: {
        PATH: [path.join(this.folder, 'bin'), ...SYSTEM_PATH].join(path.delimiter),
        HOME: path.join(this.folder, 'user'),
        FARERO_HOME: this.home,
      },
      extendEnv: false,
      input: '',
      reject: false,
      timeout: LONGEST_COMMAND_MS,
    });
  }

  async #require(program: string, args: string[]): Promise<void> {
    const { failed, message } = await this.launch(program, args);
    if (failed) throw new Error(message);
  }
}
