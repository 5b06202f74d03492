import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Aim, Kill, Phase } from './aim.ts';
import { findLeftovers } from './checks/leftovers.ts';
import { socketsOf } from './checks/ports.ts';
import type { Random } from './random.ts';
import type { Command, Site, Variables } from './site.ts';
import { checkIntegrity } from './store.ts';

export interface Story {
  name: string;
  /** Those that it aims kills at. */
  phases: Phase[];
  /** Throws `Faults` at the first check that fails. */
  play: (trial: Trial) => Promise<void>;
}

export interface TrialOptions {
  /** The command under test. */
  farero: string;
  site: Site;
  random: Random;
  /** Whether to use a sandbox, where the story has the choice. */
  isSandboxed: boolean;
  /** One entry for each kill to try. A command that ends before its kill uses none up. */
  tries: Phase[];
}

/** What checks have found, a sentence each. */
export class Faults extends Error {}

export function requireSound(faults: string[]): void {
  if (faults.length > 0) throw new Faults(faults.join('\n'));
}

/** One playing of a story: it runs farero's commands, kills those that are aimed at, and checks what each leaves. */
export class Trial {
  readonly site: Site;
  readonly random: Random;
  readonly isSandboxed: boolean;
  /** Those that landed in their phase. */
  readonly kills: Kill[] = [];
  readonly #farero: string;
  readonly #tries: Phase[];

  constructor({ farero, site, random, isSandboxed, tries }: TrialOptions) {
    this.site = site;
    this.random = random;
    this.isSandboxed = isSandboxed;
    this.#farero = farero;
    this.#tries = [...tries];
  }

  triesLeft(phase: Phase): number {
    return this.#tries.filter((other) => other === phase).length;
  }

  /** Runs a command that must succeed, and gives its receipt. */
  async complete<Receipt>(args: string[], env?: Variables): Promise<Receipt> {
    return JSON.parse((await this.run(args, { env })) ?? '') as Receipt;
  }

  /** Gives what the command printed, or undefined if it was killed. It must otherwise exit with one of `exitCodes`. */
  async run(
    args: string[],
    { aim, env, exitCodes = [0] }: { aim?: Aim; env?: Variables; exitCodes?: number[] },
  ): Promise<string | undefined> {
    const hold = aim && path.join(this.site.holds, aim.phase);
    if (hold) writeFileSync(hold, '');
    const command = this.site.launch(process.execPath, [this.#farero, '--json', ...args], { env });
    const sockets = aim && (await this.#kill(command, aim));
    const { signal, exitCode, stdout, stderr } = await command;

    const integrity = checkIntegrity(this.site.database);
    requireSound([
      ...(await findLeftovers(this.site.folder, sockets)),
      ...(integrity === 'ok' ? [] : [`The integrity check failed: ${integrity}`]),
    ]);
    if (hold) rmSync(hold);
    if (aim && sockets && signal === 'SIGKILL') {
      this.#tries.splice(this.#tries.indexOf(aim.phase), 1);
      const moment = await aim.landed();
      if (moment !== undefined) this.kills.push({ phase: aim.phase, moment });
      return undefined;
    }
    if (exitCode !== undefined && exitCodes.includes(exitCode)) return stdout;
    const ending = `farero ${args.join(' ')} ended with ${signal ?? String(exitCode)}`;
    throw new Faults(`${ending}:\n${stderr}\n${stdout.slice(0, 2000)}`);
  }

  /** Gives the sockets that the command had open, or undefined if it ended first. */
  async #kill(command: Command, aim: Aim): Promise<string[] | undefined> {
    const watching = new AbortController();
    await Promise.race([aim.reached(watching.signal), command]).finally(() => watching.abort());
    if (aim.delayMs > 0) await setTimeout(aim.delayMs);
    const sockets = socketsOf(String(command.pid));
    return command.kill('SIGKILL') ? sockets : undefined;
  }
}
