import { FareroError, parseDocument, quote } from '@farero/base';
import type { GuideRequest } from '@farero/plugins';
import type { CommandOutput } from '@farero/sdk';
import { catchSignals } from '../driving/signals.ts';
import { failure, type Outcome } from '../outcome.ts';
import { paragraph } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';
import { guideView } from '../views/guide.ts';
import { withFarero } from './with-farero.ts';

export function run(name: string, command: string, text = '{}'): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const inputs = parseInputs(text);
    const { signal, caught } = catchSignals();
    const onWarning = (message: string): void => void stderr.print([warning(message)]);
    const outcome = await plugins
      .run(name, command, { inputs, signal, onWarning })
      .then((fields): Outcome => ({ fields }), failure);
    const output = outcome.fields as Partial<CommandOutput>;
    return {
      ...outcome,
      stdout: output.stdout ? [paragraph(output.stdout)] : [],
      stderr: output.stderr ? [paragraph(output.stderr)] : [],
      problem: outcome.problem && { ...outcome.problem, signal: caught() },
    };
  });
}

export function guide(request: GuideRequest): Promise<Outcome> {
  return withFarero(async ({ plugins }) => {
    const result = await plugins.guide(request);
    // In a receipt, `status` says how the command ended.
    const fields = 'skill' in result ? { ...result, skillStatus: result.status } : result;
    return { fields, ...guideView(result) };
  });
}

function parseInputs(text: string): Record<string, unknown> {
  const parsed = parseDocument(Buffer.from(text), { file: '--inputs' });
  const value = parsed.ok ? parsed.document.value : undefined;
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  const cause = parsed.ok ? '' : ` ${parsed.diagnostics[0]?.message ?? ''}`;
  throw new FareroError('usage', 'bad-value', `--inputs is not a JSON object: ${quote(text)}.${cause}`, {
    hint: `Quote it for the shell, as in --inputs '{"name": "Ada", "times": 2}'.`,
  });
}
