import { indentedJson, plural } from '@farero/base';
import {
  costFigure,
  describeAccess,
  formatModelChoice,
  listPlan,
  shortName,
  tokenFigure,
  totalTokens,
  type AttemptView,
  type RunView,
  type TaskView,
  type Usage,
} from '@farero/sdk';
import {
  bold,
  dim,
  facts,
  line,
  paragraph,
  quotation,
  red,
  section,
  table,
  type Block,
  type Text,
} from '../output/blocks.ts';
import { foldTasks } from './fold-tasks.ts';
import { nextStep } from './next-steps.ts';
import { factRows, modelChain, objectiveView } from './plan.ts';
import { commandList } from './run-commands.ts';
import { timeTaken } from './run-list.ts';
import { branches } from './tree.ts';
import { localTime, statusMark, statusWord } from './words.ts';

export function runView(run: RunView, { all = false } = {}): Block[] {
  const { id, status, plan, result } = run;
  const took = timeTaken(run);
  const roles = plan.roles.map((role) => [role.selector, describeAccess(role), modelChain(role)]);
  const summary = run.summary.map((text) => [text]);
  return [
    line(bold(`Run ${id}`), ' ', statusWord(status)),
    facts(
      [
        ['Reason', run.reason?.message],
        ['Next', nextStep(run)],
        ['Follow-up', run.continuedBy],
        ['Started', localTime(run.startedAt) + (took === undefined ? '' : `, took ${took}`)],
        ['Totals', totalWords(run)],
        ...factRows(listPlan({ ...plan, limits: run.limits })),
        ['Log', run.log],
      ],
      2,
    ),
    ...objectiveView(plan),
    ...section('Roles', [table(roles, { indent: 2 })]),
    ...section('Tasks', taskList(run.tasks, all)),
    ...section('Commands', commandList(run.commands, all)),
    ...section('Questions', questionList(run, run.questions)),
    ...section('Summary', [table(summary, { indent: 2 })]),
    ...quotation('Result', result === undefined ? undefined : indentedJson(result)),
    ...section('Report', run.report ? [paragraph(run.report, { indent: 2, markdown: true })] : []),
  ];
}

export function questionList({ tasks }: RunView, questions: RunView['questions']): Block[] {
  const roles = new Map(tasks.map(({ id, role }) => [id, shortName(role)]));
  const ended = new Set(tasks.filter(({ endedAt }) => endedAt !== undefined).map(({ id }) => id));
  const unanswered = (task: string): string =>
    ended.has(task) ? ', which ended with no answer' : ', not answered';
  return questions.flatMap(({ id, task, text, answer }) => [
    line(`  ${id} `, dim(`from ${roles.get(task) ?? task}${answer === undefined ? unanswered(task) : ''}`)),
    paragraph(text, { indent: 4 }),
    ...(answer === undefined ? [] : [paragraph(answer, { indent: 4, label: dim('Answer: ') })]),
  ]);
}

function totalWords({ tasks }: RunView): string {
  const attempts = tasks.reduce((sum, task) => sum + task.attempts.length, 0);
  return [plural(tasks.length, 'task'), plural(attempts, 'attempt')].join(', ');
}

function taskList(tasks: TaskView[], all: boolean): Block[] {
  const { shown, hidden } = foldTasks(tasks, all);
  const rest = [...hidden].map(([kind, count]) => line(`  … and ${plural(count, 'more task')}: ${kind}`));
  return [taskTree(shown), ...rest, ...(rest.length > 0 ? [line(dim('  --all shows every task.'))] : [])];
}

/** A task with one attempt takes one row. With more, each has a row below it. */
function taskTree(tasks: TaskView[]): Block {
  const rows = branches(tasks).flatMap(({ item: task, lead, below }): Text[][] => {
    const { id, role, status, attempts, error } = task;
    const head = [
      [dim(lead), statusMark(status), ` ${shortName(role)} `, dim(id)],
      statusWord(status),
      timeTaken(task) ?? '',
    ];
    const why = error?.kind === 'cancelled' ? dim(error.message) : '';
    const [only] = attempts;
    if (only && attempts.length === 1)
      return [[...head, [attemptWords({ ...only, error: only.error ?? error })]]];
    return [
      [...head, why],
      ...attempts.map((attempt, index) => [
        dim(`${below}attempt ${index + 1}`),
        dim(attempt.outcome),
        '',
        attemptWords(attempt),
      ]),
    ];
  });
  return table(rows, { indent: 2 });
}

function attemptWords(attempt: Omit<AttemptView, 'error'> & Pick<TaskView, 'error'>): Text {
  const { model, confirmedModel, error } = attempt;
  const used = knownUsage(attempt.usage).join(', ');
  const confirmation = confirmedModel === null ? ' (not confirmed)' : ` (ran as ${confirmedModel})`;
  return [
    formatModelChoice(attempt),
    dim(confirmedModel === model ? '' : confirmation),
    dim(used === '' ? '' : `, ${used}`),
    error ? red(` ${error.kind}: ${error.message}`) : '',
  ];
}

function knownUsage(usage: Usage): string[] {
  return [
    ...(totalTokens(usage) === null ? [] : [`${tokenFigure(usage)} tokens`]),
    ...(usage.cost === null ? [] : [costFigure(usage)]),
  ];
}
