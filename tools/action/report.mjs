// Writes the job's summary and the run's exports, however the review ended.
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fail, farero, placesIn, required, setOutputs } from './job.mjs';

/** GitHub drops a summary that is over 1 MiB. This leaves room for the error. */
const MAX_EXPORT_BYTES = 900_000;
const MAX_ERROR_CHARS = 10_000;

/** @typedef {{ code: string, message: string, hint: string }} Problem */

const { receipt, exports } = placesIn();
const error = readError();
setOutputs({ 'error-code': error?.code ?? '' });
if (error) {
  const heading =
    error.code === 'findings' ? 'The review has findings that fail it' : 'The review did not pass';
  summarize(`## ${heading}\n\n${asCode(`${error.code}: ${error.message}\n${error.hint}`)}`);
}

// The store knows the run even if its process was killed before it wrote a receipt.
/** @type {{ runs?: { id: string }[] }} */
const { runs: [run] = [] } = JSON.parse((await farero(['runs', 'list', '--json'], 'pipe')).stdout);
if (run) {
  mkdirSync(exports);
  setOutputs({ run: run.id, exports });
  const page = await exportAs(run.id, 'run.md');
  summarize(
    statSync(page).size <= MAX_EXPORT_BYTES
      ? readFileSync(page, 'utf8')
      : 'The report is too long to show here. It is run.md in the artifact.',
  );
  await exportAs(run.id, 'run.html', '--transcripts');
  await exportAs(run.id, 'run.json');
  await exportAs(run.id, 'run.sarif');
}

/** @returns {Problem | undefined} */
function readError() {
  try {
    return /** @type {{ error?: Problem }} */ (JSON.parse(readFileSync(receipt, 'utf8'))).error;
  } catch {
    return { code: 'interrupted', message: 'The review was stopped.', hint: 'Run the job again.' };
  }
}

/**
 * @param {string} id
 * @param {string} name
 * @param {string[]} flags
 * @returns {Promise<string>}
 */
async function exportAs(id, name, ...flags) {
  const file = path.join(exports, name);
  const { status } = await farero(['runs', 'export', id, '--out', file, ...flags]);
  return status === 0 ? file : fail(`${name} could not be written. The log has the reason.`, status);
}

/**
 * An error may quote an agent. In an indented block it is neither Markdown nor HTML.
 * @param {string} text
 * @returns {string}
 */
function asCode(text) {
  return text.slice(0, MAX_ERROR_CHARS).replace(/^/gm, '    ');
}

/**
 * @param {string} markdown
 * @returns {void}
 */
function summarize(markdown) {
  appendFileSync(required('GITHUB_STEP_SUMMARY'), `${markdown}\n\n`);
}
