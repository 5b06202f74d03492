import { openSync } from 'node:fs';
import { fail, farero, placesIn, required } from './job.mjs';

const { TEXT, SETUP, FAIL_ON, MAX_COST, TIMEOUT } = process.env;
const values = {
  pr: required('PULL_REQUEST'),
  base: required('BASE'),
  'project-ref': required('BASE'),
  setup: SETUP,
  'fail-on': FAIL_ON,
  'max-cost': MAX_COST,
  timeout: TIMEOUT,
};
const args = [
  ...['review', '--json', '--post', '--unattended', '--read-only', '--sandbox=required'],
  ...Object.entries(values).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : [])),
  ...(SETUP ? ['--worktree'] : []),
  ...(TEXT ? ['--', TEXT] : []),
];
const { status } = await farero(args, openSync(placesIn().receipt, 'w'));
if (status !== 0) fail("The review did not pass. The job's summary says why.", status);
