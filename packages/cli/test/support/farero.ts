import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

const fromRoot = (file: string) => fileURLToPath(new URL(`../../../../${file}`, import.meta.url));

/** The built command. Build before testing. */
export const FARERO = fromRoot('dist/farero.js');
export const EXAMPLE = fromRoot('examples/change-review');

export interface CallOptions {
  /** Added to the otherwise empty environment. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** By default, stdin is empty. */
  input?: string | Uint8Array;
}

export type Machine = ReturnType<typeof createMachine>;

/**
 * A computer on which farero has never run: its own HOME, FARERO_HOME and working folder, and no other
 * variable but PATH and the one that keeps keys out of the real keychain.
 * Call it inside a test. When that ends, so do its processes, and its files go.
 */
export function createMachine() {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'farero-cli-')));
  const [userHome, work, home] = ['user', 'work', 'home'].map((name) => path.join(root, name));
  for (const folder of [userHome, work]) mkdirSync(folder);
  const env = {
    PATH: [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(path.delimiter),
    HOME: userHome,
    FARERO_HOME: home,
    FARERO_KEY_STORE: 'file',
  };

  const children = [];
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL');
    await Promise.allSettled(children);
    // Revisions are read-only.
    await execa('chmod', ['-R', 'u+rwX', root], { reject: false });
    await execa('rm', ['-rf', root]);
  });

  /** Starts any program. The result is an execa subprocess that never rejects. */
  function launch(program: string, args: string[], options: CallOptions & { stdin?: 'pipe' } = {}) {
    const child = execa(program, args, {
      cwd: work,
      ...(options.stdin ? {} : { input: '' }),
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
      // Or a slow but clean stop would be cut short by SIGKILL.
      forceKillAfterDelay: false,
    });
    children.push(child);
    return child;
  }

  /** Starts farero. Await it for `exitCode`, `stdout` and `stderr`. */
  const run = (args: string[], options?: CallOptions) => launch(process.execPath, [FARERO, ...args], options);

  /** Runs farero with `--json`. Throws unless stdout is exactly one JSON document. */
  async function json(args: string[], options?: CallOptions) {
    return withReceipt(await run(['--json', ...args], options));
  }

  /** The receipt of a command that has to succeed. */
  async function ok(args: string[], options?: CallOptions) {
    const { exitCode, receipt } = await json(args, options);
    if (exitCode === 0) return receipt;
    throw new Error(`farero ${args.join(' ')} exited ${exitCode}: ${JSON.stringify(receipt.error)}`);
  }

  /** Writes text, bytes or else JSON, relative to the working folder. Gives the absolute path. */
  function write(file: string, content: unknown) {
    const target = path.resolve(work, file);
    mkdirSync(path.dirname(target), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(target, isRaw ? content : JSON.stringify(content, undefined, 2));
    return target;
  }

  async function git(...args: string[]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
    const { failed, stdout, stderr } = await launch('git', [...identity, ...args]);
    if (failed) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout;
  }

  return { root, home, work, env, launch, run, json, ok, write, git };
}

export function withReceipt<Result extends { stdout: string; stderr: string }>(result: Result) {
  try {
    return { ...result, receipt: JSON.parse(result.stdout) };
  } catch (cause) {
    throw new Error(`Not one JSON document:\n${result.stdout}\nstderr:\n${result.stderr}`, { cause });
  }
}

/** Gives a function that resolves once the stream has shown a pattern, after what the last call matched. */
export function watch(stream) {
  let text = '';
  let ended = false;
  let wake = () => {};
  const decoder = new TextDecoder();
  stream.on('data', (chunk) => {
    text += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
    wake();
  });
  stream.on('close', () => {
    ended = true;
    wake();
  });
  return async (pattern: RegExp) => {
    for (;;) {
      const match = pattern.exec(text);
      if (match) {
        text = text.slice(match.index + match[0].length);
        return match;
      }
      if (ended) throw new Error(`The output ended without ${pattern}:\n${text}`);
      await new Promise<void>((resolve) => (wake = resolve));
    }
  };
}
