import type { Command } from '@commander-js/extra-typings';
import type { RunEvent, RunQuery, StatsQuery } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { RUN, withSelectionFlags, type SelectionFlags } from '../../arguments/flags.ts';
import { count } from '../../arguments/values.ts';
import type { Select } from '../../job.ts';
import { dim, line } from '../../output/blocks.ts';
import { stdout } from '../../output/channel.ts';
import { eventLine } from '../../views/events.ts';
import { noRuns, runList } from '../../views/run-list.ts';
import { statsView } from '../../views/run-stats.ts';
import { runView } from '../../views/run.ts';
import { followedView, transcriptView } from '../../views/transcript.ts';

const RUNS_LISTED = 50;

export function defineReading(group: Command, select: Select): void {
  withSelectionFlags(group.command('list'))
    .description('list runs, newest first')
    .option('--sort <ORDER>', 'newest, oldest, cost, tokens or duration')
    .option('--limit <N>', 'only the first N', count, RUNS_LISTED)
    .addHelpText(
      'after',
      examples(
        ['runs list --status waiting', 'See which runs wait for an answer or a quota'],
        ['runs list --search "src/login.ts timeout" --since 7d', 'Find the runs that spoke of it'],
      ),
    )
    .action(({ sort, limit, ...selection }) =>
      select(async ({ farero }) => {
        // One more than the limit shows whether there are more.
        const page = { sort: sort as RunQuery['sort'], limit: Math.min(limit + 1, Number.MAX_SAFE_INTEGER) };
        const found = await farero.runs.list({ ...selectionOf(selection), ...page });
        const [runs, more] = [found.slice(0, limit), found.length > limit];
        const options = { more, sort, isTerminal: stdout.isTerminal };
        const view = runs.length === 0 ? noRuns(selectionOf(selection)) : runList(runs, options);
        return { fields: { runs, more }, ...view };
      }),
    );

  withSelectionFlags(group.command('stats'))
    .description('total the outcomes, time, tokens and cost of runs')
    .option('--by <GROUP>', 'day, repository, label, label:KEY, template, role or model')
    .addHelpText('after', examples(['runs stats --by model --since 30d', 'See what each model cost']))
    .action(({ by, ...selection }) =>
      select(async ({ farero }) => {
        const stats = await farero.runs.stats({ ...selectionOf(selection), by: by as StatsQuery['by'] });
        const view =
          stats.total.runs === 0 ? noRuns(selectionOf(selection)) : { stdout: statsView(stats, by) };
        return { fields: { stats }, ...view };
      }),
    );

  group
    .command('show')
    .description('show what a run was given, what it did, and its report')
    .argument(...RUN)
    .option('--all', 'show every task and command of a large run')
    .addHelpText(
      'after',
      examples(['runs show last', 'See the latest run'], ['runs show last --json', 'Get all of it as JSON']),
    )
    .action((name, { all }) =>
      select(async ({ farero }) => {
        const run = await farero.runs.show(name);
        return { fields: { run }, stdout: runView(run, { all }) };
      }),
    );

  group
    .command('events')
    .description("print a run's journal")
    .argument(...RUN)
    .option('--follow', 'go on until the run stops; with --json, print one event a line')
    .addHelpText('after', examples(['runs events last --follow', 'Watch a run from another terminal']))
    .action((run, { follow }) =>
      select(async ({ farero, reporter }) => {
        const events: RunEvent[] = [];
        for await (const event of farero.runs.events(run, { follow })) {
          if (!follow) events.push(event);
          else await (reporter.json ? stdout.printJson(event) : stdout.print([eventLine(event)]));
          if (stdout.isClosed) break;
        }
        return follow ? {} : { fields: { events }, stdout: events.map(eventLine) };
      }),
    );

  group
    .command('transcript')
    .description('print what the agents were told, said and did')
    .argument(...RUN)
    .argument('[TASK]', 'a task id or a role (default: all tasks)')
    .option('--follow', 'go on until the run stops; with --json, print one entry a line')
    .addHelpText(
      'after',
      examples(
        ['runs transcript last reviewer', "Read one role's conversations"],
        ['runs transcript last --follow', 'Watch the agents from another terminal'],
      ),
    )
    .action((run, task, { follow }) =>
      select(async ({ farero: { runs }, reporter }) => {
        if (!follow) {
          const transcripts = await runs.transcript(run, task);
          return { fields: { transcripts }, stdout: transcriptView(transcripts) };
        }
        const id = await runs.findToRead(run);
        let previous: string | undefined;
        for await (const entry of runs.followTranscript(id, { task })) {
          await (reporter.json ? stdout.printJson(entry) : stdout.print(followedView(entry, previous)));
          previous = entry.task;
          if (stdout.isClosed) return {};
        }
        // Without this, the last line about a run whose process died could be a call that is running.
        return { stderr: [line(dim(`Run ${id} is ${(await runs.show(id)).status}.`))] };
      }),
    );
}

/** The status and the engine are not checked here: the API refuses an unknown one, and names the choices. */
function selectionOf(flags: SelectionFlags): StatsQuery {
  const { here, status, workflow, label, since, until, search, engine } = flags;
  return { here, status, workflow, labels: label, since, until, search, engine } as StatsQuery;
}
