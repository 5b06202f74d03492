import { parseArguments } from './arguments/parse.ts';
import { failure } from './outcome.ts';
import { Reporter } from './reporter.ts';

async function main(): Promise<void> {
  const { json, run } = await parseArguments(process.argv.slice(2));
  const reporter = new Reporter(json);
  process.on('uncaughtException', (error) => void reporter.conclude(failure(error)));
  await reporter.conclude(await run(reporter).catch(failure));
}

// If a command never settles, Node ends with no receipt, and that must not look like success.
process.exitCode = 1;
void main();
