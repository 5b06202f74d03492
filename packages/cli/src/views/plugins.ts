import type { ConfigView, Installed } from '@farero/plugins';
import type { Farero } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { cyan, dim, line, table } from '../output/blocks.ts';
import { warning } from './diagnostics.ts';
import { commandLine, emptyList } from './next-steps.ts';
import { packageTitle } from './validation.ts';
import { shortDigest } from './words.ts';

const ORIGINS = { user: 'your settings', project: 'project file', default: 'default' };

export function pluginList(plugins: Awaited<ReturnType<Farero['plugins']['list']>>): Outcome {
  if (plugins.length === 0) return emptyList('No packages yet. Install one', 'plugins install SOURCE');
  const rows = plugins.map(({ name, version = '-', digest, source }) => [
    name,
    version,
    shortDigest(digest),
    source,
  ]);
  return { stdout: [table(rows, { head: ['PACKAGE', 'VERSION', 'REVISION', 'SOURCE'] })] };
}

export function installedView(installed: Installed, verb: 'Installed' | 'Updated'): Outcome {
  const { name, digest, changed, review } = installed;
  const title = [packageTitle(installed), dim(` ${shortDigest(digest)}`)];
  if (!changed) return { stdout: [line(title, ' is installed already, with these very files.')] };
  const template = review.components.find(
    ({ kind, status }) => kind === 'workflow' && status === 'available',
  );
  const next = template && commandLine(`workflows plan ${name}/${template.name}`);
  return {
    stdout: [line(`${verb} `, title)],
    stderr: next === undefined ? [] : [line('See how it would run: ', cyan(next))],
  };
}

export function configView({ name, fields, problems, file }: ConfigView): Outcome {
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
      ...(file === undefined ? [] : [line(`Saved in ${file}`)]),
      ...problems.map(({ message, fix }) => warning(`${message} ${fix}`)),
    ],
  };
}
