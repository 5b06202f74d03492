import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../src/index.ts';
import { programFolders } from '../src/toolchains/program-folders.ts';
import { findProgram } from '../src/process/find-program.ts';
import { confine, env, repository, temporaryFolder, write } from './support/files.ts';
import { rollCall } from './support/roll-call.ts';
import { describeSandboxed } from './support/sandbox.ts';

const fixtures = join(import.meta.dirname, 'fixtures');
const stubborn = join(fixtures, 'stubborn.mjs');

describe('without confinement', () => orphanSuite(undefined, 'group'));
describeSandboxed('with confinement', () => {
  const confinement = confine({ readable: programFolders([process.execPath, stubborn]), network: 'open' });
  orphanSuite(confinement, process.platform === 'linux' ? 'session' : 'group');

  test.runIf(process.platform === 'linux')('an engine killed while bwrap starts leaves nothing', async () => {
    const folder = temporaryFolder();
    const alive = join(folder, 'alive');
    execFileSync('mkfifo', [alive]);
    // It takes its options, holds the named pipe, and becomes the real one when the engine has died.
    const steps = [`cat <&4 >'${folder}/options'`, `exec 9>'${alive}'`, 'cat <&3'];
    const bwrap = `exec '${findProgram('bwrap', env)}' "$@" 4<'${folder}/options'`;
    write(folder, { bwrap: ['#!/bin/sh', ...steps, bwrap].join('\n') });
    const engine = startEngine(
      { command: 'true', args: [], cwd: '/', env, confinement },
      `${folder}:${env.PATH}`,
    );
    const pipe = await open(alive);
    onTestFinished(() => void pipe.close());

    engine.kill('SIGKILL');

    // The pipe ends when the last process that holds it has.
    expect(await pipe.readFile('utf8')).toBe('');
  });
});

test('an engine killed while git holds the lock of a ref leaves no lock', async () => {
  const top = repository();
  const [ref, log] = ['refs', 'logs/refs'].map((folder) => join(top, '.git', folder, 'heads/saved'));
  // Git waits here with the lock taken, until the pipe is read.
  execFileSync('mkfifo', [log]);
  const args = ['--import', 'tsx', 'update-ref.ts', top];
  const engine = spawn(process.execPath, args, { cwd: fixtures, env });
  onTestFinished(() => void engine.kill('SIGKILL'));
  await expect.poll(() => existsSync(`${ref}.lock`)).toBe(true);

  engine.kill('SIGKILL');
  await once(engine, 'exit');
  const reader = spawn('cat', [log], { stdio: 'ignore' });
  onTestFinished(() => void reader.kill());

  await expect.poll(() => [existsSync(ref), existsSync(`${ref}.lock`)]).toEqual([true, false]);
});

function startEngine(options, PATH = env.PATH) {
  const args = ['--import', 'tsx', 'engine.ts', JSON.stringify(options)];
  const engine = spawn(process.execPath, args, { cwd: fixtures, env: { PATH }, detached: true });
  onTestFinished(() => void engine.kill('SIGKILL'));
  return engine;
}

/** `reach` is how far a child may stray and still die with a killed engine. */
function orphanSuite(confinement, reach) {
  const agent = (roll, ...args) => ({
    command: process.execPath,
    args: [stubborn, roll.port, ...args],
    cwd: '/',
    env,
    confinement,
  });

  test('stop ends an agent that ignores SIGTERM and its child in a new session, and no one else', async () => {
    const roll = await rollCall();
    const running = await startProcess(agent(roll, 'agent', 'session'));
    await startProcess(agent(roll, 'bystander'));
    const [parent, child, bystander] = await Promise.all(['agent', 'child', 'bystander'].map(roll.present));

    await running.stop();

    await Promise.all([parent.gone, child.gone]);
    expect([
      { code: 137, signal: null },
      { code: null, signal: 'SIGKILL' },
    ]).toContainEqual(await running.exited);
    expect(await bystander.answers()).toBe(true);
  });

  test('an exit is seen, and the output ends, although a child in a new session holds the pipe', async () => {
    const roll = await rollCall();
    const running = await startProcess(agent(roll, 'agent', 'session'));
    const [parent] = await Promise.all(['agent', 'child'].map(roll.present));

    parent.socket.destroy();

    expect(await running.exited).toEqual({ code: 7, signal: null });
    expect(await text(running.stdout)).toBe('');
  });

  test(`an agent that exits takes a child in its ${reach === 'group' ? 'group' : 'namespace'} along`, async () => {
    const roll = await rollCall();
    await startProcess(agent(roll, 'agent', reach));
    const [parent, child] = await Promise.all(['agent', 'child'].map(roll.present));
    expect(await child.answers()).toBe(true);

    parent.socket.destroy();

    await child.gone;
  });

  test('the tree dies with an engine that is killed', async () => {
    const roll = await rollCall();
    const engine = startEngine(agent(roll, 'agent', reach));
    const [parent, child] = await Promise.all(['agent', 'child'].map(roll.present));
    expect(await child.answers()).toBe(true);

    engine.kill('SIGKILL');

    await Promise.all([parent.gone, child.gone]);
  });

  test("a Ctrl-C, sent to the engine's process group as a terminal does, does not reach the agent", async () => {
    const roll = await rollCall();
    const engine = startEngine(agent(roll, 'agent'));
    const parent = await roll.present('agent');

    process.kill(-engine.pid, 'SIGINT');

    expect(String(await once(engine.stdout, 'data'))).toBe('interrupted\n');
    expect(await parent.answers()).toBe(true);
  });
}
