import type { Outcome, Problem } from '../outcome.ts';
import { checkList } from '../views/checks.ts';
import { withFarero } from './with-farero.ts';

export function doctor(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const checks = await farero.doctor();
    const problems = checks.filter((check) => check.status === 'problem');
    const names = problems.map(({ provider, name }) =>
      provider === undefined ? name : `${provider} ${name}`,
    );
    const message = `Not in order: ${names.join(', ')}.`;
    const problem: Problem | undefined = problems[0] && {
      status: 'failed',
      code: 'problems-found',
      message,
      hint: problems[0].fix ?? '',
    };
    return { fields: { checks }, stdout: checkList(checks), problem };
  });
}
