import { indentedJson } from '@farero/base';
import { standingFindings } from '../findings/finding-words.ts';
import type { RunView, TaskView } from '../run-view.ts';
import type { TaskTranscript } from '../transcript.ts';
import * as facts from './facts.ts';
import { code, fenced, plain, prose } from './inert-markdown.ts';

/** The report and the summary are in view. The rest is folded, to keep a pull request short. */
export function* markdownPage(run: RunView, transcripts?: Iterable<TaskTranscript>): Generator<string> {
  yield `## ${plain(facts.titleOf(run.plan))}: ${run.status}\n`;
  for (const block of blocksOf(run, transcripts)) yield `\n${block}\n`;
}

function* blocksOf(run: RunView, transcripts: Iterable<TaskTranscript> = []): Generator<string> {
  const totals = facts.totals(run).map(([label, value]) => `${label}: ${plain(value)}`);
  yield [`Run ${code(run.id)} of ${code(run.plan.workflow)}`, ...totals].join(' · ');
  for (const notice of facts.notices(run)) yield `> ${plain(notice)}`;
  if (run.report) yield* ['### Report', prose(run.report)];
  yield* findings(run);
  if (run.result !== undefined) yield* ['### Result', fenced(indentedJson(run.result), 'json')];
  yield* ['### Summary', run.summary.map((line) => `- ${plain(line.trim())}`).join('\n')];
  yield* ['### Roles', table(facts.ROLE_COLUMNS, facts.roleRows(run))];

  const children = facts.childrenOf(run.tasks);
  const branch = (parent: string | undefined, margin: string): string[] =>
    (children.get(parent) ?? []).flatMap((task) => [
      ...taskLines(task).map((line) => margin + line),
      ...branch(task.id, `${margin}  `),
    ]);
  yield* folded('Objective', [prose(run.plan.objective)]);
  yield* folded('Tasks', [branch(undefined, '').join('\n')]);
  if (run.questions.length > 0) yield* folded('Questions', run.questions.flatMap(question));
  yield* folded('Pinned plan', [table(['Item', 'Value'], facts.planFacts(run))]);
  for (const { task, role, entries } of transcripts) {
    const said = entries
      .map(facts.entryFact)
      .flatMap(([label, text]) => [`**${plain(label)}**`, fenced(text)]);
    yield* folded(`Transcript of ${task}`, [code(role), ...said]);
  }
}

function* findings(run: RunView): Generator<string> {
  if (run.findings.length > 0) yield '### Findings';
  for (const finding of standingFindings(run.findings)) {
    const { id, severity, title, detail, suggestion, reason } = finding;
    yield* [`#### ${id} (${severity}): ${plain(title)}`, plain(facts.findingLine(finding)), prose(detail)];
    if (suggestion !== undefined) yield* ['Suggested lines:', fenced(suggestion)];
    if (reason !== undefined) yield `Verdict: ${plain(reason)}`;
  }
  const closed = facts.closedFindingLines(run).map((line) => `- ${plain(line)}`);
  if (closed.length > 0) yield* folded('Dismissed or fixed', [closed.join('\n')]);
}

function taskLines(task: TaskView): string[] {
  const { id, role, status, attempts } = task;
  const state = [status, facts.timeTaken(task), facts.endingOf(task)].filter(Boolean).join(' · ');
  return [
    `- **${id}** ${code(role)} ${plain(state)}`,
    ...attempts.map(
      (attempt, index) =>
        `  - Attempt ${index + 1}: ${plain(facts.attemptWords(attempt, attempts[index - 1]))}`,
    ),
  ];
}

function question({ id, task, text, answer }: RunView['questions'][number]): string[] {
  const reply = answer === undefined ? ['**Not answered**'] : ['**Answer**', prose(answer)];
  return [`**${id}, from ${task}**`, prose(text), ...reply];
}

function folded(title: string, blocks: string[]): string[] {
  return [`<details><summary>${title}</summary>`, ...blocks, '</details>'];
}

function table(head: string[], rows: string[][]): string {
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.map(plain))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
