import { shellWord, shortDigest } from '@farero/base';
import type { ConfigView, Installed, KeyStatus, PackageListing, Removal, Synced } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { cyan, dim, line, table, yellow, type Block, type Text } from '../output/blocks.ts';
import { warning } from './diagnostics.ts';
import { commandLine, emptyList } from './next-steps.ts';
import { packageTitle } from './validation.ts';

const ORIGINS = { user: 'your settings', project: 'project file', default: 'default' };

export function pluginList(plugins: PackageListing[]): Outcome {
  if (plugins.length === 0) return emptyList('No packages yet. Install one', 'plugins install SOURCE');
  const rows = plugins.map((plugin) => [
    plugin.name,
    plugin.version ?? '-',
    shortDigest(plugin.digest),
    stateOf(plugin),
    // In the one column that can wrap.
    [plugin.source, plugin.displayName === undefined ? '' : dim(` (${plugin.displayName})`)],
  ]);
  return {
    stdout: [table(rows, { head: ['PACKAGE', 'VERSION', 'REVISION', 'STATE', 'SOURCE'] })],
    stderr: plugins.flatMap(({ problem }) =>
      problem ? [warning(`${problem.message} ${problem.hint}`)] : [],
    ),
  };
}

function stateOf({ enabled, pinnedBy, problem }: PackageListing): Text {
  if (problem) return yellow('not synced');
  if (!enabled) return yellow('disabled');
  return pinnedBy === undefined ? 'installed' : 'pinned';
}

export function revisionTitle(revision: Pick<PackageListing, 'name' | 'version' | 'digest'>): Text {
  return [packageTitle(revision), dim(` ${shortDigest(revision.digest)}`)];
}

/** `notes` say what stands in the way of its use. */
export function installedView(installed: Installed, verb: 'Installed' | 'Updated', notes: Block[]): Outcome {
  const { name, changed, review, pinnedBy } = installed;
  const title = revisionTitle(installed);
  const state = pinnedBy === undefined ? 'installed' : 'pinned';
  if (!changed)
    return { stdout: [line(title, ` is ${state} already, with these very files.`)], stderr: notes };
  const template = review.components.find(
    ({ kind, status }) => kind === 'workflow' && status === 'available',
  );
  const next = template && commandLine(`workflows plan ${name}/${template.name}`);
  return {
    stdout: [pinnedBy === undefined ? line(`${verb} `, title) : line('Pinned ', title, ` in ${pinnedBy}`)],
    stderr: next === undefined || notes.length > 0 ? notes : [line('See how it would run: ', cyan(next))],
  };
}

/** `here` is what the name stands for in the working folder. */
export function whyNotUsed(
  { name, digest, source, enabled }: PackageListing,
  here?: PackageListing,
): Block[] {
  if (!enabled) return [warning(`${name} is disabled. Enable it: ${commandLine(`plugins enable ${name}`)}`)];
  if (here?.pinnedBy === undefined || here.digest === digest) return [];
  const move = commandLine(`plugins update ${name} --project --source ${shellWord(source)}`);
  return [
    warning(
      `${here.pinnedBy} pins another revision, which this project goes on using. Move the pin: ${move}`,
    ),
  ];
}

export function keysToSet(name: string, keys: KeyStatus[]): Block[] {
  return keys
    .filter(({ required, set }) => required && !set)
    .map(({ key }) =>
      line(`${name} needs a key. Set it: `, cyan(commandLine(`plugins keys set ${name} ${key}`))),
    );
}

/** Without it, an update that found nothing would read as if there were no newer release. */
export function fixedSourceNote({ name, source, changed, pinnedBy }: Installed): Block[] {
  if (changed || !/^(github|https):/i.test(source)) return [];
  const update = `plugins update ${name}${pinnedBy === undefined ? '' : ' --project'} --source SOURCE`;
  return [line('Its source names one release. For another: ', cyan(commandLine(update)))];
}

export function syncedView(plugins: Synced[], notes: Block[]): Outcome {
  if (plugins.length === 0)
    return emptyList('The project pins nothing. Pin a package', 'plugins install SOURCE --project');
  return {
    stdout: plugins.map((plugin) =>
      plugin.changed
        ? line('Installed ', revisionTitle(plugin))
        : line(revisionTitle(plugin), ' is installed already.'),
    ),
    stderr: notes,
  };
}

export function removalView({ name, file }: Removal): Block[] {
  if (file !== undefined) {
    return [
      line(`This takes the pin of ${name} out of ${file}.`),
      line(dim(`Its keys and saved data stay, until: ${commandLine(`plugins remove ${name}`)}`)),
    ];
  }
  return [
    line(
      `This removes ${name}, with its keys and saved data. A project that pins it will need plugins sync again.`,
    ),
    line(dim('Stored runs keep their revisions, and your settings are left as they are.')),
  ];
}

export function configView(view: ConfigView): Outcome {
  const { name, fields, problems, file, decidedBy, unaffected = [] } = view;
  const saved =
    decidedBy === undefined
      ? line(`Saved in ${file ?? ''}`)
      : warning(
          `The change to ${unaffected.join(', ')} in ${file ?? ''} has no effect here, because ${decidedBy} decides.`,
        );
  const rows = fields.map(({ name, value, from, description = '' }) => [
    name,
    value === undefined ? dim('not set') : JSON.stringify(value),
    from === undefined ? '-' : ORIGINS[from],
    dim(description),
  ]);
  return {
    stdout: rows.length > 0 ? [table(rows, { head: ['KEY', 'VALUE', 'FROM', 'ABOUT'] })] : [],
    stderr: [
      ...(rows.length === 0 ? [line(`${name} has nothing to configure.`)] : []),
      ...(file === undefined ? [] : [saved]),
      ...problems.map(({ message, fix }) => warning(`${message} ${fix}`)),
    ],
  };
}
