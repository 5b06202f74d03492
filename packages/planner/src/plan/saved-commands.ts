import type { Settings } from '@farero/store';
import { hasWriter, type Plan } from '@farero/workflows';
import { makesClones } from './clones.ts';

/**
 * Adds the `setup` and `checks` of the settings to the plan of a run that writes. Checks add up, so that no file can
 * drop another's. There is one set-up command: the flag's, or else the project's, or else the user's.
 */
export function withSavedCommands(
  plan: Plan,
  { user, project }: Settings,
  warn: (text: string) => void,
): Plan {
  if (!hasWriter(plan)) return plan;
  const takesSetup = plan.setup === undefined && makesClones(plan);
  // Whoever can commit to the repository wrote the project's commands, so they run only in a sandbox.
  const isConfined = plan.roles[0].enforcement === 'os';
  const trusted = isConfined ? project : {};
  const given = plan.requirements.checks;
  const saved = new Set([...(trusted.checks ?? []), ...(user.checks ?? [])]);
  const checks = [...[...saved].filter((command) => !given.includes(command)), ...given];

  const skipped = [
    ...(takesSetup && project.setup !== undefined ? ['"setup"'] : []),
    ...(project.checks?.some((command) => !checks.includes(command)) ? ['"checks"'] : []),
  ];
  if (!isConfined && skipped.length > 0) {
    warn(
      `There is no sandbox, so the ${skipped.join(' and ')} of the project file will not run. If you trust those commands, give them with --setup and --check.`,
    );
  }
  return {
    ...plan,
    setup: takesSetup ? (trusted.setup ?? user.setup) : plan.setup,
    requirements: { ...plan.requirements, checks },
  };
}
