import { InvalidArgumentError, type Command } from '@commander-js/extra-typings';
import { FareroError, parseDocument, quote } from '@farero/base';
import type { CommandOutput } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { PACKAGE } from '../../arguments/flags.ts';
import { catchSignals } from '../../driving/signals.ts';
import type { Select } from '../../job.ts';
import { failure, type Outcome } from '../../outcome.ts';
import { paragraph } from '../../output/blocks.ts';
import { printWarning } from '../../output/notices.ts';
import { guideView } from '../../views/guide.ts';

export function definePackageCommands(group: Command, select: Select): void {
  group
    .command('run')
    .description("run one of a package's commands")
    .argument(...PACKAGE)
    .argument('<COMMAND>', 'a command that its guide lists')
    .option('--inputs <JSON>', 'the inputs, as a JSON object')
    .addHelpText('after', examples([`plugins run my-team greet --inputs '{"name":"Ada"}'`, 'Run it here']))
    .action((name, command, { inputs = '{}' }) =>
      select(async ({ farero: { plugins } }) => {
        const parsed = parseInputs(inputs);
        const { signal, caught } = catchSignals();
        const outcome = await plugins
          .run(name, command, { inputs: parsed, signal, onWarning: printWarning })
          .then((fields): Outcome => ({ fields }), failure);
        const output = outcome.fields as Partial<CommandOutput>;
        return {
          ...outcome,
          stdout: output.stdout ? [paragraph(output.stdout)] : [],
          stderr: output.stderr ? [paragraph(output.stderr)] : [],
          problem: outcome.problem && { ...outcome.problem, signal: caught() },
        };
      }),
    );

  group
    .command('guide')
    .description("read a package's commands and skills as an agent does")
    .argument(...PACKAGE)
    .argument('[SKILL]', 'a skill to read')
    .option('--file <PATH>', "another file in the skill's folder")
    .option('--offset <N>', 'where the page begins', wholeNumber)
    .option('--max-chars <N>', 'the size of the page, from 1000 to 40000 (default: 8000)', wholeNumber)
    .addHelpText(
      'after',
      examples(
        ['plugins guide my-team', 'See what is available'],
        ['plugins guide my-team review', 'Read a skill'],
      ),
    )
    .action((plugin, skill, { file, offset, maxChars }) =>
      select(async ({ farero: { plugins } }) => {
        const result = await plugins.guide({ plugin, skill, file, offset, max_chars: maxChars });
        // A receipt has its own `status`, so the skill's gets another name.
        const fields = 'skill' in result ? { ...result, skillStatus: result.status } : result;
        return { fields, ...guideView(result) };
      }),
    );
}

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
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
