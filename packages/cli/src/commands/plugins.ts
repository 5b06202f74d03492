import { hasCode } from '@farero/base';
import type { Approval, ConfigChange, Installed, PackageListing } from '@farero/plugins';
import type { Plugins } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { blank, line, type Block } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { canPrompt, confirm } from '../terminal/prompt.ts';
import {
  configView,
  fixedSourceNote,
  installedView,
  keysToSet,
  pluginList,
  removalView,
  revisionTitle,
  syncedView,
  whyNotUsed,
} from '../views/plugins.ts';
import { reviewView } from '../views/review.ts';
import { withFarero } from './with-farero.ts';

interface ApprovalFlags {
  yes?: true;
}

interface InstallFlags extends ApprovalFlags {
  sha256?: string;
  project?: true;
}

export function inspect(given: string, options: { sha256?: string }): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const review = await plugins.inspect(given, options);
    const { name, displayName, version, digest, source, diagnostics, components } = review;
    return {
      fields: { name, displayName, version, digest, source, diagnostics, components, review },
      stdout: reviewView(review, { withFiles: true }),
    };
  });
}

export function install(source: string, { sha256, project, yes }: InstallFlags): Promise<Outcome> {
  const options = { ...approval('Install it?', { yes }), sha256, project };
  return withFarero(async ({ plugins }) =>
    outcomeOf(plugins, await plugins.install(source, options), 'Installed'),
  );
}

export function update(
  name: string,
  { source, sha256, project, yes }: InstallFlags & { source?: string },
): Promise<Outcome> {
  const options = { ...approval('Update to it?', { yes }), source, sha256, project };
  return withFarero(async ({ plugins }) => {
    const updated = await plugins.update(name, options);
    return outcomeOf(plugins, updated, 'Updated', source === undefined ? fixedSourceNote(updated) : []);
  });
}

export function sync({ projectRef, yes }: ApprovalFlags & { projectRef?: string }): Promise<Outcome> {
  return withFarero(async (farero) => {
    const plugins = await farero.plugins.sync({ ...approval('Install it?', { yes }), projectRef });
    const notes: Block[] = [];
    for (const { name, digest } of plugins) {
      const here = await listedHere(farero.plugins, name);
      if (here?.digest === digest) notes.push(...(await obstacles(farero.plugins, here)));
    }
    return { fields: { plugins }, ...syncedView(plugins, notes) };
  });
}

export function rollback(name: string): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const installed = await plugins.rollback(name);
    const { version, digest, source } = installed;
    return {
      fields: { name, version, digest, source },
      stdout: [line('Rolled back to ', revisionTitle(installed))],
      stderr: await obstacles(plugins, installed),
    };
  });
}

export function setEnabled(name: string, enabled: boolean): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const fields = await (enabled ? plugins.enable(name) : plugins.disable(name));
    const state = enabled ? 'enabled' : 'disabled';
    return {
      fields,
      stdout: [line(fields.changed ? `${name} is now ${state}.` : `${name} is ${state} already.`)],
    };
  });
}

export function remove(name: string, { project, yes }: ApprovalFlags & { project?: true }): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const fields = await plugins.remove(name, {
      project,
      approve: (removal) => ask(removalView(removal), 'Remove it?', { yes }),
    });
    return {
      fields,
      stdout: [line(`Removed ${name}`, fields.file === undefined ? '' : ` from ${fields.file}`)],
    };
  });
}

export function list(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const plugins = await farero.plugins.list();
    return { fields: { plugins }, ...pluginList(plugins) };
  });
}

export function config(name: string, { set, unset, project }: ConfigChange): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const view = await plugins.config(name, { set, unset, project });
    return { fields: view, ...configView(view) };
  });
}

function approval(question: string, flags: ApprovalFlags): Approval {
  return { approve: (review) => ask([...reviewView(review), blank], question, flags) };
}

/** `request` is shown even with `--yes`, so that a log records what was approved. */
async function ask(request: Block[], question: string, { yes }: ApprovalFlags): Promise<boolean> {
  await stderr.print(request);
  return yes ?? (canPrompt() && confirm([], question));
}

async function outcomeOf(
  plugins: Plugins,
  installed: Installed,
  verb: 'Installed' | 'Updated',
  notes: Block[] = [],
): Promise<Outcome> {
  const { name, version, digest, source, changed, pinnedBy, review } = installed;
  return {
    fields: { name, version, digest, source, changed, pinnedBy, review },
    ...installedView(installed, verb, [...notes, ...(await obstacles(plugins, installed))]),
  };
}

/** What keeps a revision that has just been installed from being used in the working folder. */
async function obstacles(plugins: Plugins, installed: PackageListing): Promise<Block[]> {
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
