import type { RunView } from '@farero/history';

interface Expected {
  jobs: { prompt: string }[];
  ledger: Map<string, string[]>;
  /** Those that were given, by question. */
  answers: Map<string, string>;
}

/** The run has completed, each job was done by one task, and its report and each answer have arrived. */
export function checkResult(
  { status, tasks, report = '', questions }: RunView,
  { jobs, ledger, answers }: Expected,
): string[] {
  const faults = status === 'completed' ? [] : [`The run ended as ${status}.`];
  for (const { prompt } of jobs) {
    const count = tasks.filter((task) => task.prompt === prompt).length;
    if (count !== 1) faults.push(`"${prompt}" was given to ${count} tasks.`);
  }
  for (const member of tasks.slice(1)) {
    const signed = ledger.get(member.id)?.at(-1);
    if (signed === undefined || member.report !== signed)
      faults.push(`The report of ${member.id} is not its agent's last line in the ledger.`);
    else if (!report.includes(signed)) faults.push(`The report of ${member.id} never reached the lead.`);
  }
  for (const id of new Set([...answers.keys(), ...questions.map((question) => question.id)])) {
    const stored = questions.find((question) => question.id === id)?.answer;
    if (stored === undefined || stored !== answers.get(id)) faults.push(`The answer to ${id} was lost.`);
  }
  return faults;
}
