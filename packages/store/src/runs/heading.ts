// A heading is stored with its run, since a list cannot afford to read plans, whose objectives may be 16 MB each.
// `runs verify` derives it again, so a change here needs a migration that calls `heading_of` for every run.
import { headOf } from '@farero/base';
import type { Plan } from '@farero/workflows';
import type Sqlite from 'better-sqlite3';

const MAX_LENGTH = 200;
const SHORT_COMMIT_LENGTH = 7;

/** What a list needs of a plan. */
export interface Heading {
  title: string;
  /** What the title leaves out: that it is simulated, the run that it comes from, and the pull request or branch. */
  context?: string;
  /** Its agents could report findings. */
  findings?: true;
  simulated?: true;
}

export function headingOf(plan: Plan): Heading {
  const { fixes, pullRequest, findings, simulate } = plan;
  const [origin, pull] = [originOf(plan), pullRequest && `#${pullRequest.number} ${pullRequest.title}`];
  const change = pull ?? commitOf(plan);
  const heading = (title: string, ...context: (string | undefined)[]): Heading => ({
    title: oneLine(title),
    context: oneLine([simulate && 'Simulated', ...context].filter(Boolean).join(' · ')) || undefined,
    findings,
    simulated: simulate && true,
  });
  // The engine wrote the objective of a fix.
  if (fixes !== undefined) return heading(`Fix the findings of run ${fixes}`, origin, change);
  const words = ownWordsOf(plan);
  if (words !== '') return heading(words, origin, change);
  return heading(pull ?? [change, plan.objective].filter(Boolean).join(': '), origin);
}

/** Makes `headingOf` the SQL function `heading_of`, for migrations. It gives NULL for a damaged plan. */
export function registerHeading(connection: Sqlite.Database): void {
  connection.function('heading_of', (plan: string) => {
    try {
      return JSON.stringify(headingOf(JSON.parse(plan) as Plan));
    } catch {
      return null;
    }
  });
}

/** The objective without the template's part of it. */
function ownWordsOf({ objective, template }: Plan): string {
  const given = template.objective ?? '';
  if (objective === template.defaultObjective) return '';
  if (objective.startsWith(given)) return objective.slice(given.length).trim();
  return (fillingOf(given, objective) ?? objective).trim();
}

/** The text that turns `template` into `objective` if it is put in each place of one `<placeholder>`. */
function fillingOf(template: string, objective: string): string | undefined {
  let same = 0;
  while (same < template.length && template[same] === objective[same]) same++;
  const start = template.lastIndexOf('<', same);
  const end = template.indexOf('>', start);
  if (start === -1 || end === -1) return undefined;
  const parts = template.split(template.slice(start, end + 1));
  const length = (objective.length - parts.join('').length) / (parts.length - 1);
  const filling = objective.slice(start, start + length);
  return parts.join(filling) === objective ? filling : undefined;
}

function originOf({ repeats, continues, fixes }: Plan): string | undefined {
  if (repeats !== undefined) return `Rerun of ${repeats}`;
  return continues && fixes === undefined ? `Follow-up of ${continues.run}` : undefined;
}

function commitOf({ workspace: { head, branch, commit } }: Plan): string | undefined {
  const [name, short] = [head ?? branch, commit?.slice(0, SHORT_COMMIT_LENGTH)];
  if (name === undefined || name === commit || name === short) return short;
  return short === undefined ? name : `${name} at ${short}`;
}

function oneLine(text: string): string {
  return headOf(text.trim(), MAX_LENGTH).replace(/\s+/g, ' ');
}
