import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa, type ResultPromise } from 'execa';

const SYSTEM_PATH = [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'];
/** A backstop for a command that hangs. */
const COMMAND_TIMEOUT_MS = 300_000;

export type Command = ResultPromise<{ reject: false }>;
export type Variables = Record<string, string>;

/** The folder of one story: its own HOME, TMPDIR, store and checkout. Every process of the story carries its path. */
export class Site {
  readonly folder: string;
  readonly home: string;
  readonly database: string;
  readonly checkout: string;
  readonly temporary: string;
  /** Agents can read it. See `holdIn`. */
  readonly holds: string;

  constructor(folder: string) {
    this.folder = folder;
    this.home = this.at('home');
    this.database = this.at('home/farero.db');
    this.checkout = this.at('work');
    this.temporary = this.at('tmp');
    this.holds = this.at('holds');
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  async create(): Promise<void> {
    for (const name of ['bin', 'user', 'work', 'tmp', 'holds', 'package', 'home/runs', 'home/scratch'])
      await mkdir(this.at(name), { recursive: true });
    // bubblewrap is started with no environment, so the path that it is found by is all that can name the site.
    const bwrap = SYSTEM_PATH.map((folder) => path.join(folder, 'bwrap')).find((file) => existsSync(file));
    if (bwrap !== undefined) await symlink(bwrap, this.at('bin/bwrap'));
    await writeFile(this.at('home/settings.json'), JSON.stringify({ readable: [this.holds] }));
  }

  launch(
    program: string,
    args: string[],
    { cwd = this.checkout, env }: { cwd?: string; env?: Variables } = {},
  ): Command {
    return execa(program, args, {
      cwd,
      env: {
        PATH: [this.at('bin'), ...SYSTEM_PATH].join(path.delimiter),
        HOME: this.at('user'),
        TMPDIR: this.temporary,
        FARERO_HOME: this.home,
        ...env,
      },
      extendEnv: false,
      input: '',
      reject: false,
      timeout: COMMAND_TIMEOUT_MS,
    });
  }

  /** Runs a script that must succeed, and gives what it printed. */
  async shell(script: string, cwd = this.checkout): Promise<string> {
    const { failed, message, stdout } = await this.launch('sh', ['-ec', script], { cwd });
    if (failed) throw new Error(message);
    return stdout;
  }
}

/** Removes a folder that holds revisions, which are read-only. */
export async function removeFolder(folder: string): Promise<void> {
  await execa('chmod', ['-R', 'u+rwX', folder]);
  await execa('rm', ['-rf', folder]);
}
