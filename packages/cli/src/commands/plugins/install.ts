import { Option, type Command } from '@commander-js/extra-typings';
import { hasCode } from '@farero/base';
import type { Installed, PackageListing, Plugins, Review } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { PACKAGE } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import { inspectOperation } from '../../operation.ts';
import type { Outcome } from '../../outcome.ts';
import { blank, line, type Block } from '../../output/blocks.ts';
import { askApproval } from '../../terminal/prompt.ts';
import {
  fixedSourceNote,
  installedView,
  keysToSet,
  revisionTitle,
  syncedView,
  whyNotUsed,
} from '../../views/plugins.ts';
import { reviewView } from '../../views/review.ts';

const YES = ['--yes', 'approve the review without being asked'] as const;
const SHA256 = ['--sha256 <HEX>', 'the checksum that an archive must have'] as const;

export function defineInstalling(group: Command, select: Select): void {
  group
    .command('inspect')
    .description("show a package's review, or the receipt of an earlier operation")
    .argument('[SOURCE]', 'a source, or the name of an installed or pinned package')
    .option(...SHA256)
    .addOption(
      new Option('--operation <ID>', 'the ID that a command was given, or printed').conflicts('sha256'),
    )
    .addHelpText(
      'after',
      examples(
        ['plugins inspect ./my-team', 'Read the review, and install nothing'],
        ['plugins inspect --operation deploy-42 --json', 'See how a command ended'],
      ),
    )
    .action((source, { operation, sha256 }, command) => {
      if (source !== undefined && operation !== undefined) {
        command.error('error: give SOURCE or --operation ID, not both', {
          code: 'commander.excessArguments',
        });
      } else if (source !== undefined)
        select(async ({ farero }) => reviewOutcome(await farero.plugins.inspect(source, { sha256 })));
      else if (operation !== undefined) select((context) => inspectOperation(context, operation));
      else command.error('error: SOURCE or --operation ID is missing', { code: 'commander.missingArgument' });
    });

  group
    .command('install')
    .description('review a package, and install a snapshot of it')
    .argument('<SOURCE>', 'where the package is, or the digest of one that you have inspected')
    .option(...SHA256)
    .option('--project', "pin it in the project's farero.json, for this project only")
    .option(...YES)
    .addHelpText(
      'after',
      examples(
        ['plugins install ./my-team', 'Read the review, then decide'],
        ['plugins install ./my-team --yes --json', 'Install from a script'],
        ['plugins install ./my-team --project', 'Pin it for the whole team'],
      ),
    )
    .action((source, { sha256, project, yes }) =>
      select(async ({ farero: { plugins } }) => {
        const approve = reviewPrompt('Install it?', yes);
        const installed = await plugins.install(source, { approve, sha256, project });
        return installOutcome(plugins, installed, 'Installed');
      }),
    );

  group
    .command('update')
    .description('review and install a new revision; runs keep their own')
    .argument(...PACKAGE)
    .option('--source <SOURCE>', 'where to take it from (default: where it came from)')
    .option(...SHA256)
    .option('--project', "move the pin in the project's farero.json")
    .option(...YES)
    .addHelpText('after', examples(['plugins update my-team', 'Take in the edits made to its folder']))
    .action((name, { source, sha256, project, yes }) =>
      select(async ({ farero: { plugins } }) => {
        const approve = reviewPrompt('Update to it?', yes);
        const updated = await plugins.update(name, { approve, source, sha256, project });
        const notes = source === undefined ? fixedSourceNote(updated) : [];
        return installOutcome(plugins, updated, 'Updated', notes);
      }),
    );

  group
    .command('sync')
    .description('review and install exactly what the project file pins')
    .option('--project-ref <REF>', 'read the pins from this git ref')
    .option(...YES)
    .addHelpText('after', examples(['plugins sync', "Get the team's packages after a clone or a pull"]))
    .action(({ projectRef, yes }) =>
      select(async ({ farero }) => {
        const plugins = await farero.plugins.sync({ approve: reviewPrompt('Install it?', yes), projectRef });
        const notes: Block[] = [];
        for (const { name, digest } of plugins) {
          const here = await listedHere(farero.plugins, name);
          if (here?.digest === digest) notes.push(...(await whyUnusable(farero.plugins, here)));
        }
        return { fields: { plugins }, ...syncedView(plugins, notes) };
      }),
    );

  group
    .command('rollback')
    .description('go back to the revision that the last update replaced')
    .argument(...PACKAGE)
    .addHelpText('after', examples(['plugins rollback my-team', 'Undo an update; again, to redo it']))
    .action((name) =>
      select(async ({ farero: { plugins } }) => {
        const installed = await plugins.rollback(name);
        const { version, digest, source } = installed;
        return {
          fields: { name, version, digest, source },
          stdout: [line('Rolled back to ', revisionTitle(installed))],
          stderr: await whyUnusable(plugins, installed),
        };
      }),
    );
}

function reviewOutcome(review: Review): Outcome {
  const { name, displayName, version, digest, source, diagnostics, components } = review;
  return {
    fields: { name, displayName, version, digest, source, diagnostics, components, review },
    stdout: reviewView(review, { withFiles: true }),
  };
}

function reviewPrompt(question: string, yes: boolean | undefined): (review: Review) => Promise<boolean> {
  return (review) => askApproval([...reviewView(review), blank], question, yes);
}

async function installOutcome(
  plugins: Plugins,
  installed: Installed,
  verb: 'Installed' | 'Updated',
  notes: Block[] = [],
): Promise<Outcome> {
  const { name, version, digest, source, changed, pinnedBy, review } = installed;
  return {
    fields: { name, version, digest, source, changed, pinnedBy, review },
    ...installedView(installed, verb, [...notes, ...(await whyUnusable(plugins, installed))]),
  };
}

/** What keeps a revision that has just been installed from being used in the working folder. */
async function whyUnusable(plugins: Plugins, installed: PackageListing): Promise<Block[]> {
  const { name, digest } = installed;
  const here = await listedHere(plugins, name);
  const keys = here?.digest === digest ? await plugins.keys.list(name) : [];
  return [...whyNotUsed(installed, here), ...keysToSet(name, keys)];
}

/** The work is done by now, so a broken settings file must not make it look failed. */
async function listedHere(plugins: Plugins, name: string): Promise<PackageListing | undefined> {
  const listings = await plugins.list().catch((error: unknown) => {
    if (hasCode(error, 'invalid-settings')) return [];
    throw error;
  });
  return listings.find((listing) => listing.name === name);
}
