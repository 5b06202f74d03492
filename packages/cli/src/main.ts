import { parseArguments } from './arguments/parse.ts';
import { conclude } from './conclude.ts';
import { failure } from './outcome.ts';

const { json, job } = parseArguments(process.argv.slice(2));

// Should the job never settle, Node would end with no receipt, and must not call that success.
process.exitCode = 1;
process.on('uncaughtException', (error) => void conclude(failure(error), json));
void job({ json })
  .catch(failure)
  .then((outcome) => conclude(outcome, json));
