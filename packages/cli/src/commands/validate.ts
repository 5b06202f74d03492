import { validatePackage } from '@farero/manifest';
import type { Outcome, Problem } from '../outcome.ts';
import { plural } from '../views/words.ts';
import { validationView } from '../views/validation.ts';
import { readSources } from './read-sources.ts';

/** Needs no home folder, so it works in any build job. */
export async function validate(folder: string, { strict }: { strict?: true }): Promise<Outcome> {
  const report = await validatePackage(folder);
  const { name, version, digest, diagnostics, components } = report;
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const problem = problemOf(folder, errors, strict ? diagnostics.length - errors : 0);
  return {
    fields: { name, displayName: report.package?.displayName, version, digest, diagnostics, components },
    stdout: validationView(folder, report, {
      accepted: problem === undefined,
      sources: await readSources(folder, diagnostics),
    }),
    problem,
  };
}

function problemOf(folder: string, errors: number, warnings: number): Problem | undefined {
  if (errors + warnings === 0) return undefined;
  const faults =
    errors > 0 ? plural(errors, 'error') : `${plural(warnings, 'warning')}, and --strict allows none`;
  const message = `The package in ${folder} has ${faults}.`;
  const hint = 'Make the change that each diagnostic names, then validate again.';
  return { status: 'invalid', code: errors > 0 ? 'invalid-package' : 'warnings', message, hint };
}
