import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { plural, type Diagnostic } from '@farero/base';
import { examples } from '../../arguments/examples.ts';
import type { Select } from '../../job.ts';
import type { Problem } from '../../outcome.ts';
import { validationView } from '../../views/validation.ts';
import { init } from './init.ts';

export function defineAuthoring(group: Command, select: Select): void {
  group
    .command('init')
    .description('write a working package to start from')
    .argument('<DIR>', 'its folder, which also gives it its name')
    .addHelpText('after', examples(['plugins init my-review', 'Start a package named my-review']))
    .action((folder) => select(() => init(folder)));

  group
    .command('validate')
    .description('check a package, and run none of its code')
    .argument('<DIR|ARCHIVE>', "the package's folder, or a .tgz")
    .option('--strict', 'fail on warnings too')
    .addHelpText('after', examples(['plugins validate . --strict', 'Check a package before you publish it']))
    .action((folder, { strict }) =>
      select(async ({ farero }) => {
        const report = await farero.plugins.validate(folder);
        const { name, version, digest, diagnostics, components } = report;
        const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
        const problem = problemOf(folder, errors, strict ? diagnostics.length - errors : 0);
        return {
          fields: {
            name,
            displayName: report.package?.displayName,
            version,
            digest,
            diagnostics,
            components,
          },
          stdout: validationView(folder, report, {
            accepted: problem === undefined,
            sources: await readSources(folder, diagnostics),
          }),
          problem,
        };
      }),
    );
}

function problemOf(folder: string, errors: number, warnings: number): Problem | undefined {
  if (errors + warnings === 0) return undefined;
  const faults =
    errors > 0 ? plural(errors, 'error') : `${plural(warnings, 'warning')}, and --strict allows none`;
  const message = `The package in ${folder} has ${faults}.`;
  const hint = 'Make the change that each diagnostic names, then validate again.';
  return { status: 'invalid', code: errors > 0 ? 'invalid-package' : 'warnings', message, hint };
}

/** The lines of each file that a diagnostic points into. A file inside an archive cannot be read, and has none. */
async function readSources(
  folder: string,
  diagnostics: readonly Diagnostic[],
): Promise<Map<string, string[]>> {
  const sources = new Map<string, string[]>();
  for (const { file, line } of diagnostics) {
    if (line === undefined || sources.has(file)) continue;
    const bytes = await readFile(path.join(folder, file)).catch(() => undefined);
    sources.set(file, bytes ? new TextDecoder().decode(bytes).split(/\r?\n/) : []);
  }
  return sources;
}
