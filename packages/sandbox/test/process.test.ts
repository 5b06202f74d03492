import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { baseEnvironment, findProgram, runProcess, startProcess, superviseProcess } from '../src/index.ts';
import { confine, env, temporaryFolder } from './support/files.ts';
import { describeSandboxed } from './support/sandbox.ts';

describe('without confinement', () => processSuite(undefined));
describeSandboxed('with confinement', () => processSuite(confine()));

function processSuite(confinement) {
  const sh = (script, ...args) => ({
    command: 'sh',
    args: ['-c', script, 'sh', ...args],
    cwd: '/',
    env,
    confinement,
  });

  test('passes input, arguments, both outputs and the exit code through unchanged', async () => {
    const args = ['--help', 'two words', `'"$(id)`, '', 'é\n🙂'];
    const input = 'é🙂'.repeat(100_000);
    const result = await runProcess({ ...sh('cat; printf "<%s>" "$@" >&2; exit 3', ...args), input });
    expect(result).toMatchObject({ code: 3, stdout: input, stderr: args.map((arg) => `<${arg}>`).join('') });
  });

  test('gives the program the environment it was given and no other', async () => {
    const { stdout } = await runProcess({
      ...sh(''),
      command: 'env',
      args: [],
      env: { A: '--b c', NONE: undefined },
    });
    expect(stdout.trim().split('\n').sort()).toEqual(['A=--b c', 'PWD=/']);
  });

  test.runIf(process.platform === 'linux')('shows no value of a variable in any argv', async () => {
    const secret = `secret-${crypto.randomUUID()}`;
    const marker = `marker-${crypto.randomUUID()}`;
    const running = await startProcess({
      ...sh('echo "$KEY"; read -r _', marker),
      env: { ...env, KEY: secret },
    });
    expect(String(await once(running.stdout, 'data'))).toContain(secret);
    const commandLines = readdirSync('/proc').flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return [];
      }
    });
    await running.stop();
    expect(commandLines.some((line) => line.includes(marker))).toBe(true);
    expect(commandLines.some((line) => line.includes(secret))).toBe(false);
  });

  test('keeps output that is only read after the exit', async () => {
    const running = await startProcess(sh('head -c 60000 /dev/zero'));
    await running.exited;
    expect(await text(running.stdout)).toHaveLength(60_000);
  });

  test('bounds captured output without blocking the program', async () => {
    const result = await runProcess({
      ...sh('head -c 5000000 /dev/zero; echo done >&2'),
      maxOutputBytes: 10,
    });
    expect(result).toMatchObject({ code: 0, stdout: '\0'.repeat(10), stderr: 'done\n', truncated: true });
  });

  test('can stop a program at its output limit, and passes on all that it printed', async () => {
    let printed = '';
    const exit = await superviseProcess(await startProcess(sh('echo too long >&2; sleep 1000')), {
      maxOutputBytes: 3,
      stopAtOutputLimit: true,
      onOutput: (more) => (printed += more),
    });
    expect(exit).toMatchObject({ stoppedBy: 'stderr', stderr: Buffer.from('too') });
    expect(printed).toBe('too long\n');
  });

  test('survives a program that never reads its input', async () => {
    expect(await runProcess({ ...sh('exit 0'), input: 'x'.repeat(5_000_000) })).toMatchObject({ code: 0 });
  });

  test('stops a program at its timeout', async () => {
    expect(await runProcess({ ...sh('sleep 1000'), timeoutMs: 20 })).toMatchObject({ timedOut: true });
  });

  test('stops a program when aborted, also while it is starting', async () => {
    const controller = new AbortController();
    const result = runProcess({ ...sh('sleep 1000'), signal: controller.signal });
    controller.abort(new Error('enough'));
    await expect(result).rejects.toThrow('enough');
  });

  test('lets a program clean up when stopped, however often', async () => {
    const running = await startProcess(
      sh('trap "exit 5" TERM; echo ready; while :; do sleep 1000 & wait; done'),
    );
    await once(running.stdout, 'data');
    await Promise.all([running.stop(), running.stop()]);
    await running.stop();
    expect(await running.exited).toEqual({ code: 5, signal: null });
  });

  test('reports running out of file descriptors instead of crashing', async () => {
    const script = `ulimit -n 256 && exec "$0" --import tsx exhausted.ts "$1"`;
    const args = ['-c', script, process.execPath, JSON.stringify(sh(':'))];
    const result = await runProcess({ command: 'sh', args, cwd: join(import.meta.dirname, 'fixtures'), env });
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('EMFILE') });
  });

  test.each([
    [{ command: 'no-such-program' }, 'no-such-program: it is not on PATH'],
    [{ command: '/etc/passwd' }, 'not an executable file'],
    [{ command: '/etc' }, 'not an executable file'],
    [{ cwd: '/no/such/folder' }, 'no folder /no/such/folder'],
    [{ env: { ...env, KEY: 'a\0--bind' } }, '"KEY" cannot be set'],
    [{ args: ['x'.repeat(3_000_000)] }, 'E2BIG'],
  ])('says why a program cannot start (%#)', async (options, reason) => {
    await expect(startProcess({ ...sh(''), ...options })).rejects.toMatchObject({
      code: 'cannot-start',
      message: expect.stringContaining(reason),
    });
  });
}

test('baseEnvironment drops secrets and the markers of other agents', () => {
  const kept = { PATH: '/bin', HOME: '/home/a', LC_ALL: 'C', https_proxy: 'http://127.0.0.1:1' };
  const dropped = {
    AWS_SECRET_ACCESS_KEY: 'x',
    CLAUDECODE: '1',
    GIT_DIR: '/x',
    NODE_OPTIONS: '-r x',
    LC_TOKEN: 'x',
  };
  expect(baseEnvironment({ ...kept, ...dropped, LANG: undefined })).toStrictEqual(kept);
});

test('findProgram takes the first executable file on PATH, and never one from a relative entry', () => {
  const folder = temporaryFolder({
    'a/tool': 'text',
    'b/tool/file': '',
    'c/tool': '#!/bin/sh',
    'd/tool': '#!/bin/sh',
  });
  const PATH = ['a', 'b', 'c', 'd'].map((name) => join(folder, name)).join(':');
  expect(findProgram('tool', { PATH })).toBe(join(folder, 'c/tool'));
  expect(findProgram('tool', { PATH: relative(process.cwd(), join(folder, 'c')) })).toBeUndefined();
});
