import type { ConfigChange, Installed, InstallOptions } from '@farero/plugins';
import type { Outcome } from '../outcome.ts';
import { blank } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { canPrompt, confirm } from '../terminal/prompt.ts';
import { configView, installedView, pluginList } from '../views/plugins.ts';
import { reviewView } from '../views/review.ts';
import { withFarero } from './with-farero.ts';

interface ApprovalFlags {
  yes?: true;
}

export function install(source: string, flags: ApprovalFlags): Promise<Outcome> {
  return withFarero(async ({ plugins }) =>
    outcomeOf(await plugins.install(source, approval('Install it?', flags)), 'Installed'),
  );
}

export function update(name: string, flags: ApprovalFlags & { source?: string }): Promise<Outcome> {
  const options = { ...approval('Update to it?', flags), source: flags.source };
  return withFarero(async ({ plugins }) => outcomeOf(await plugins.update(name, options), 'Updated'));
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

/** The review is shown even with `--yes`, so that a log records what was approved. */
function approval(question: string, { yes }: ApprovalFlags): InstallOptions {
  return {
    approve: async (review) => {
      await stderr.print([...reviewView(review), blank]);
      return yes ?? (canPrompt() && confirm([], question));
    },
  };
}

function outcomeOf(installed: Installed, verb: 'Installed' | 'Updated'): Outcome {
  const { name, version, digest, source, changed, review } = installed;
  return { fields: { name, version, digest, source, changed, review }, ...installedView(installed, verb) };
}
