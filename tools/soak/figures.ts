import type { Outcome } from './soak-run.ts';

/** What a soak went through, a line each. */
export function describeSoak(outcomes: Outcome[]): string[] {
  const kills = outcomes.flatMap((outcome) => outcome.kills);
  const runs = outcomes.flatMap((outcome) => outcome.run ?? []);
  const tasks = runs.flatMap((run) => run.tasks);
  const attempts = tasks.flatMap((task) => task.attempts);
  const questions = runs.flatMap((run) => run.questions);
  return [
    `Kills of a live owner: ${kills.length}`,
    `Last event before a kill: ${tally(kills)}`,
    `Completed runs: ${runs.length}, by level: ${tally(runs.map((run) => run.plan.roles[0].enforcement))}`,
    `Tasks: ${tasks.length}. Questions: ${questions.length}`,
    `Attempts: ${tally(attempts.map((attempt) => attempt.outcome))}`,
  ];
}

function tally(names: string[]): string {
  const counts = [...new Set(names)]
    .sort()
    .map((name) => `${name} ${names.filter((other) => other === name).length}`);
  return counts.join(', ') || 'none';
}
