// A pull request on the mock, a machine with a checkout of it, and a scripted reviewer.
import { createMachine } from '../../../../packages/cli/test/support/farero.ts';
import { scripted } from '../../../../packages/cli/test/support/team.ts';
import { TOKENS } from '../../mock/mock-github.ts';
import { startGitHub } from './start-github.ts';
import type { Files } from '../../mock/repository.ts';

/** `count` different lines, with those in `changed` replaced. */
export function lines(count: number, changed: Record<number, string> = {}, word = 'line'): string {
  return Array.from(
    { length: count },
    (_, index) => `${changed[index + 1] ?? `${word} ${index + 1}`}\n`,
  ).join('');
}

/** Its diff has lines 2 to 8 and 27 to 33. */
export const CHANGED = lines(40, { 5: 'five', 30: 'thirty' });

export function finding(line: number, more = {}) {
  const given = { file: 'a.txt', line, severity: 'medium', title: `Wrong at ${line}`, detail: 'It breaks.' };
  return { call: 'report_finding', arguments: { ...given, ...more } };
}

export async function setUpReview({ base = {}, head = {} }: { base?: Files; head?: Files } = {}) {
  const github = await startGitHub();
  github.repository.commit('main', { 'a.txt': lines(40), ...base });
  github.repository.commit('topic', { 'a.txt': CHANGED, ...head });
  const pull = github.openPullRequest({ head: 'topic' });
  const machine = createMachine();
  Object.assign(machine.env, github.env, { GH_TOKEN: TOKENS.reviewer });
  await machine.git('clone', '--branch', 'topic', github.cloneUrl, '.');
  machine.write('.git/info/exclude', 'team\nscript.json\n');

  /** The arguments that start a read-only run, whose lead takes these steps. */
  const start = (steps: object[], ...flags: string[]) => [
    ...scripted(machine, { lead: [...steps, { say: 'The report.' }] }),
    ...['--read-only', '--base', 'origin/main', ...flags],
  ];
  /** Gives the run. */
  const review = async (steps: object[], ...flags: string[]) =>
    (await machine.json(start(steps, '--findings', ...flags))).receipt.run;
  const post = (env = {}) => machine.json(['runs', 'post', 'last', '--pr', '1'], { env });
  /** Each comment of the last review, as `PATH SIDE FIRST-LAST`. */
  const places = () =>
    pull.reviews
      .at(-1)
      .comments.map(({ path, side, start_line, line }) => `${path} ${side} ${start_line ?? line}-${line}`);
  return { github, pull, machine, start, review, post, places };
}
