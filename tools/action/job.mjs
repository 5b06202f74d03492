// What the steps of action.yml share. They use only Node, since the first runs before anything is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from '../paths.mjs';

/**
 * The action's own files, in the folder that its first step made.
 * @param {string} [folder]
 * @returns {{ home: string, repository: string, receipt: string, exports: string }}
 */
export function placesIn(folder = required('FOLDER')) {
  return {
    home: path.join(folder, 'home'),
    repository: path.join(folder, 'repository'),
    receipt: path.join(folder, 'receipt.json'),
    exports: path.join(folder, 'exports'),
  };
}

/**
 * @param {string} name
 * @returns {string}
 */
export function required(name) {
  return process.env[name] || fail(`The variable ${name} is not set.`);
}

/**
 * Runs farero in the action's copy of the repository. In GitHub Actions nothing that it prints is a workflow command.
 * @param {string[]} args
 * @param {'inherit' | 'pipe' | number} [stdout]
 * @returns {Promise<{ status: number, stdout: string }>}
 */
export async function farero(args, stdout = 'inherit') {
  const { home, repository } = placesIn();
  // An input that was not given arrives as an empty variable, which an agent could take for a key.
  const given = Object.entries(process.env).filter(([, value]) => value !== '');
  const child = spawn(process.execPath, [path.join(root, 'dist/farero.js'), ...args], {
    cwd: repository,
    env: { ...Object.fromEntries(given), FARERO_HOME: home },
    stdio: ['ignore', stdout, 'inherit'],
  });
  // When a job is cancelled, the runner signals only the step's own process.
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => child.kill(signal));
  const [printed, [status]] = await Promise.all([
    child.stdout ? text(child.stdout) : '',
    once(child, 'close'),
  ]);
  return { status: typeof status === 'number' ? status : 1, stdout: printed };
}

/**
 * @param {Record<string, string>} outputs Each is one line, and none is an agent's text.
 * @returns {void}
 */
export function setOutputs(outputs) {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(required('GITHUB_OUTPUT'), lines.join(''));
}

/**
 * Ends the step, with an annotation on the job.
 * @param {string} message One line, with no text from an agent, an input or the event.
 * @param {number} [status]
 * @returns {never}
 */
export function fail(message, status = 2) {
  console.log(`::error::${message}`);
  process.exit(status);
}
