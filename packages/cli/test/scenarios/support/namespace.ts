import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { test } from 'vitest';
import { FARERO, watch, withReceipt } from '../../support/farero.ts';

const ISOLATION = ['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--die-with-parent'];

/** Options of `openShell` that put an empty disk of this size at `folder`. */
export const smallDisk = (folder, bytes) => ['--size', String(bytes), '--tmpfs', folder];

const probe = await execa('bwrap', [...ISOLATION, ...smallDisk(tmpdir(), 4096), 'true'], { reject: false });
const mayLack = probe.failed && process.env.FARERO_TEST_REQUIRE_SANDBOX !== '1';
if (mayLack) process.stderr.write(`Skipping the scenarios that need namespaces. ${probe.message}\n`);

/** `test`, for what needs pids or mounts of its own. */
export const testInNamespace = test.skipIf(mayLack);

/** A shell on the machine, in new pid and mount namespaces. */
export function openShell(machine, options = []) {
  const shell = machine.launch('bwrap', [...ISOLATION, ...options, 'sh'], { stdin: 'pipe' });
  const until = watch(shell.stdout);

  /** Runs a line, and gives its exit code and output. */
  async function sh(line) {
    shell.stdin.write(`${line}\necho "<exit $?>"\n`);
    const [, output, exitCode] = await until(/^(.*?)<exit (\d+)>\n/s);
    return { exitCode: Number(exitCode), output: output.trim() };
  }

  /** Starts `farero --json`. `done` waits for its exit code and receipt. */
  async function start(words) {
    const [out, err] = ['stdout', 'stderr'].map((name) => path.join(machine.root, name));
    const command = `'${process.execPath}' '${FARERO}' --json ${words}`;
    const { output: pid } = await sh(`${command} >'${out}' 2>'${err}' & echo $!`);
    const done = async () => {
      const { exitCode } = await sh(`wait ${pid}`);
      return withReceipt({ exitCode, stdout: readFileSync(out, 'utf8'), stderr: readFileSync(err, 'utf8') });
    };
    return { pid, done };
  }

  return { sh, start, json: async (words) => (await start(words)).done() };
}
