import { elapsed, figure, groupBy, indentedJson } from '@farero/base';
import { formatModelChoice } from '@farero/roles';
import { readText, TaskRows, type AttemptRow, type Database, type RunRow, type TaskRow } from '@farero/store';
import { costFigure, shownTaskStatus } from '@farero/workflows';
import type { RunStatus } from '../run-view.ts';
import { factsOf, listOf, type Fact } from './fact.ts';

/** What a run did. Of its texts, only the final report and the result are read. */
export function resultFacts(database: Database, run: RunRow, status: RunStatus): Fact[] {
  const rows = new TaskRows(database, run.id);
  const tasks = rows.all();
  const roles = [...groupBy(tasks, ({ role }) => role)];
  const modelsOf = (ofRole: TaskRow[]): string[] =>
    [...new Set(ofRole.flatMap(({ id }) => rows.attempts(id).map(describeAttempt)))].sort();
  const text = (digest: string | undefined): string | undefined =>
    digest && readText(database, run.id, digest);
  const result = text(run.result);
  const { inputTokens, outputTokens } = run.usage;
  return [
    ...roles.flatMap(([role, ofRole]) => factsOf('models', { [`${role} used`]: listOf(modelsOf(ofRole)) })),
    ...factsOf('outcome', {
      status,
      reason: run.reason?.message,
      'files changed': listOf(run.changes?.files, '\n'),
      result: result && indentedJson(JSON.parse(result)),
    }),
    ...roles.flatMap(([role, ofRole]) =>
      factsOf('outcome', { [`${role} tasks`]: countEndings(ofRole, status) }),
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

/** Such as "2 completed, 1 failed (auth)". */
function countEndings(tasks: TaskRow[], runStatus: RunStatus): string | undefined {
  const endings = tasks.map(({ status, error }) =>
    status === 'failed' ? `failed (${error?.kind ?? 'unknown'})` : shownTaskStatus(status, runStatus),
  );
  return listOf([...groupBy(endings.sort(), String)].map(([ending, { length }]) => `${length} ${ending}`));
}

function describeAttempt({ model, confirmedModel, error }: AttemptRow): string {
  const confirmed =
    confirmedModel === undefined || confirmedModel === model.model ? '' : ` as ${confirmedModel}`;
  return `${formatModelChoice(model)}${confirmed}${error ? ` (${error.kind})` : ''}`;
}
