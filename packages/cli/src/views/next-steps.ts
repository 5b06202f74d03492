import { isActive, openQuestions, type RunView } from '@farero/sdk';
import { limitFlags } from '../arguments/limits.ts';
import type { Outcome } from '../outcome.ts';
import { cyan, dim, line, section, table, type Block } from '../output/blocks.ts';

type Step = [words: string, purpose: string];

/** A command as this person would type it: in a checkout, `farero` is not on the path. */
export function commandLine(words: string): string {
  const { npm_lifecycle_event: script, npm_package_name: name } = process.env;
  return `${script === 'start' && name === 'farero-workflows' ? 'npm start --' : 'farero'} ${words}`;
}

/** Stdout stays empty, so that a list can be piped whatever its length. */
export function emptyList(advice: string, words: string): Pick<Outcome, 'stderr'> {
  return { stderr: [line(`${advice}: `, cyan(commandLine(words)))] };
}

/** How to go on with a run that has not ended. */
export function nextStep(run: RunView): string | undefined {
  const { id, status, reason, suggestedLimits } = run;
  const [question] = openQuestions(run);
  if (status === 'waiting' && question)
    return `Answer it: ${commandLine(`runs answer ${id} ${question.id} TEXT`)}`;
  if (isActive(run)) return `Wait for it: ${commandLine(`runs wait ${id}`)}`;
  if (status !== 'waiting' && status !== 'paused' && status !== 'interrupted') return undefined;
  if (reason?.code === 'no-model') {
    const rescue = commandLine(`runs continue ${id} "Go on" --model ROLE=MODEL`);
    const resume =
      reason.until === undefined
        ? `Carry it on later: ${commandLine(`runs resume ${id}`)}`
        : `Have it wait until then: ${commandLine(`runs resume ${id} --max-wait ${hoursUntil(reason.until)}h`)}`;
    return `${resume}. Or go on now, on another model: ${rescue}`;
  }
  return suggestedLimits === undefined
    ? `Carry it on: ${commandLine(`runs resume ${id}`)}`
    : `Carry it on with a higher limit: ${commandLine(`runs resume ${id} ${limitFlags(suggestedLimits)}`)}`;
}

/** With time to spare, since a provider's next answer may name a later moment. */
function hoursUntil(time: number): number {
  return Math.max(0, Math.round((time - Date.now()) / 3_600_000)) + 1;
}

export function afterDemo({ id }: RunView, repository: string | undefined): Block[] {
  const steps: Step[] = [
    ['providers add claude', 'bring real models: or codex, gemini, opencode'],
    ['review', 'have them review the branch that you are on'],
    ['build TEXT', 'have them make a change, and review it'],
    [`runs show ${id}`, 'roles, models and tasks of this run'],
    [`runs transcript ${id}`, 'what each agent was told and said'],
  ];
  if (repository === undefined) steps.push(['demo PATH', 'this demo on a repository of your own']);
  return tryNext(steps);
}

export function tryNext(steps: Step[]): Block[] {
  const rows = steps.map(([words, purpose]) => [cyan(commandLine(words)), dim(purpose)]);
  return section('Try next', [table(rows, { indent: 2 })]);
}
