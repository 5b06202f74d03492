import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { removeClone } from '@farero/sandbox';
import { execaSync } from 'execa';
import { dist } from '../../paths.mjs';

export const CLI = path.join(dist, 'farero.js');

/** Makes a Node process write its peak memory, in kilobytes, to descriptor 3. */
const REPORT_PEAK = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/**
 * Bash starts and times each process, and writes the seconds to descriptor 4. A direct child of this large process
 * would take longer to fork, and would count our memory as its own peak.
 */
const TIMED = 'TIMEFORMAT=%3R; { time "$@" 2>&5; } 5>&2 2>&4';

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** The exit code that shows that the process did what is being measured. */
  exitCode?: number;
}

export interface Timed {
  /** Wall time, from the start of the process to its end. */
  ms: number;
  stdout: string;
}

/** A temporary folder, and processes that run in it with an empty environment. */
export class BenchFolder {
  readonly root = mkdtempSync(path.join(tmpdir(), 'farero-bench-'));
  readonly env = { PATH: process.env.PATH ?? '', HOME: this.folder('user'), FARERO_KEY_STORE: 'file' };

  /** Makes a new, empty folder. */
  folder(name: string): string {
    const folder = path.join(this.root, name);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  time(program: string, args: string[], options: RunOptions = {}): Timed {
    return this.#run(program, args, options);
  }

  farero(home: string, args: string[], options: RunOptions = {}): Timed {
    return this.time(process.execPath, [CLI, ...args], {
      ...options,
      env: { FARERO_HOME: home, ...options.env },
    });
  }

  /** Runs Node, and also gives its own peak memory. */
  measureMemory(args: string[], options: RunOptions = {}): Timed & { mb: number } {
    const { extra, ...timed } = this.#run(process.execPath, ['--import', REPORT_PEAK, ...args], options);
    return { ...timed, mb: Number(extra) / 1024 };
  }

  /** A measure may leave a million files, which Node would take minutes to remove. */
  remove(): Promise<void> {
    return removeClone(realpathSync(this.root));
  }

  #run(program: string, args: string[], { cwd, env, exitCode = 0 }: RunOptions): Timed & { extra: string } {
    const result = execaSync('bash', ['-c', TIMED, 'bash', program, ...args], {
      cwd: cwd ?? this.root,
      env: { ...this.env, ...env },
      extendEnv: false,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
      maxBuffer: Infinity,
      reject: false,
    });
    const [, stdout, stderr, extra, seconds] = result.stdio;
    if (result.exitCode !== exitCode) {
      const command = [program, ...args].join(' ');
      throw new Error(`${command} ended with ${String(result.exitCode)}.\n${stdout}\n${stderr}`);
    }
    return { ms: Number(seconds) * 1000, stdout, extra };
  }
}
