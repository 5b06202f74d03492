import { elapsed, figure, indentedJson } from '@farero/base';
import { formatModelChoice } from '@farero/roles';
import { readText, TaskRows, type AttemptRow, type Database, type RunRow } from '@farero/store';
import { costFigure } from '@farero/workflows';
import type { RunStatus } from '../run-view.ts';
import { factsOf, listOf, type Fact } from './fact.ts';

/** What a run did. Of its texts, only the final report and the result are read. */
export function resultFacts(database: Database, run: RunRow, status: RunStatus): Fact[] {
  const rows = new TaskRows(database, run.id);
  const tasks = rows.all();
  const roles = new Map<string, { models: Set<string>; endings: Map<string, number> }>();
  for (const task of tasks) {
    const role = roles.get(task.role) ?? { models: new Set<string>(), endings: new Map<string, number>() };
    roles.set(task.role, role);
    for (const attempt of rows.attempts(task.id)) role.models.add(describeAttempt(attempt));
    // A dead owner's tasks, and those that lack a model, are stored as running.
    const state = task.status === 'running' && status !== 'running' ? 'waiting' : task.status;
    const ending = state === 'failed' ? `failed (${task.error?.kind ?? 'unknown'})` : state;
    role.endings.set(ending, (role.endings.get(ending) ?? 0) + 1);
  }
  const text = (digest: string | undefined): string | undefined =>
    digest && readText(database, run.id, digest);
  const result = text(run.result);
  const { inputTokens, outputTokens } = run.usage;
  return [
    ...[...roles].flatMap(([role, { models }]) =>
      factsOf('models', { [`${role} used`]: listOf([...models].sort()) }),
    ),
    ...factsOf('outcome', {
      status,
      reason: run.reason?.message,
      'files changed': listOf(run.changes?.files, '\n'),
      result: result && indentedJson(JSON.parse(result)),
    }),
    ...[...roles].flatMap(([role, { endings }]) =>
      factsOf('outcome', {
        [`${role} tasks`]: listOf([...endings].sort().map(([ending, count]) => `${count} ${ending}`)),
      }),
    ),
    { section: 'outcome', subject: 'report', value: text(tasks[0]?.report), isText: true },
    ...factsOf('usage', {
      time: run.endedAt === undefined ? undefined : elapsed(run.endedAt - run.startedAt),
      tasks: run.taskCount,
      'input tokens': inputTokens === null ? 'unknown' : figure(inputTokens),
      'output tokens': outputTokens === null ? 'unknown' : figure(outputTokens),
      cost: costFigure(run.usage),
    }),
  ];
}

function describeAttempt({ model, confirmedModel, error }: AttemptRow): string {
  const confirmed =
    confirmedModel === undefined || confirmedModel === model.model ? '' : ` as ${confirmedModel}`;
  return `${formatModelChoice(model)}${confirmed}${error ? ` (${error.kind})` : ''}`;
}
