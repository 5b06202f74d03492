import { exitCodeOf, receiptOf, type Outcome, type Problem } from './outcome.ts';
import { bold, dim, line, paragraph, red, yellow, type Block } from './output/blocks.ts';
import { stderr, stdout } from './output/channel.ts';

/** Prints how the command ended, and ends the process. */
export class Reporter {
  /** Whether `--json` was given. */
  readonly json: boolean;
  /** The ID of the command's operation, once that is known. The receipt has it however the command ends. */
  operation: string | undefined;
  #concluded = false;

  constructor(json: boolean) {
    this.json = json;
  }

  /** Only the first call counts, so there is never a second receipt. */
  async conclude(outcome: Outcome): Promise<void> {
    if (this.#concluded) return;
    this.#concluded = true;
    const { fields, problem } = outcome;
    const notes = [...(outcome.trace ?? []), ...(outcome.stderr ?? [])];

    if (this.json) {
      if (fields !== undefined)
        await stdout.printJson(receiptOf(outcome, this.operation), { indent: stdout.isTerminal });
      if (process.env.FARERO_DEBUG === '1') await stderr.print(notes);
    } else {
      await stdout.print(outcome.stdout ?? []);
      await stderr.print([...notes, ...(problem ? explain(problem) : [])]);
    }

    const lost = stdout.fault === undefined ? undefined : lostOutput(stdout.fault);
    if (lost) await stderr.print(explain(lost));
    await stderr.flush();
    process.exit(exitCodeOf(problem ?? lost));
  }
}

function explain({ status, message, hint }: Problem): Block[] {
  const label = status === 'pending' ? bold(yellow('pending: ')) : bold(red('error: '));
  return [paragraph(message, { label }), line(dim('hint: '), hint)];
}

function lostOutput(cause: string): Problem {
  const hint = 'The command itself was carried out. Check where its output goes.';
  return { status: 'failed', code: 'output-lost', message: `Cannot write the output: ${cause}`, hint };
}
