import { parseArguments } from './arguments/parse.ts';
import { conclude } from './conclude.ts';
import { failure } from './outcome.ts';

const { json, job } = parseArguments(process.argv.slice(2));

process.on('uncaughtException', (error) => void conclude(failure(error), json));
await conclude(await job({ json }).catch(failure), json);
