// The program that checks a result schema, a result or a script, so that the engine's own thread never does.
import { buffer } from 'node:stream/consumers';
import { parseScript } from '@farero/agents';
import { FareroError, messageOf } from '@farero/base';
import { checkResult } from './check-result.ts';
import { compileSchema } from './compile-schema.ts';
import { findEndlessReference } from './endless-reference.ts';
import type { Answer, Job } from './job.ts';

void buffer(process.stdin).then((input) => {
  const end = input.indexOf('\n');
  const job = JSON.parse(input.toString('utf8', 0, end)) as Job;
  process.stdout.write(JSON.stringify(answerOrFault(job, input.subarray(end + 1))));
});

function answerOrFault(job: Job, document: Buffer): Answer {
  try {
    return answer(job, document);
  } catch (error) {
    if (error instanceof FareroError)
      return { fault: error.message, hint: error.hint, details: error.details };
    // A stack overflow. V8's message would mean nothing to the user.
    if (error instanceof RangeError)
      return { fault: `The ${job.type} is too large or too deeply nested to be checked.` };
    return { fault: messageOf(error) };
  }
}

function answer(job: Job, document: Buffer): Answer {
  switch (job.type) {
    case 'schema': {
      const endless = findEndlessReference(job.schema);
      if (endless !== undefined)
        return {
          fault: `The reference ${JSON.stringify(endless)} leads back to itself without going into a property or an item.`,
        };
      compileSchema(job.schema);
      return { value: true };
    }
    case 'result':
      return checkResult(job.schema, JSON.parse(document.toString()));
    case 'script':
      return { value: Object.keys(parseScript(document, job.file).roles) };
  }
}
