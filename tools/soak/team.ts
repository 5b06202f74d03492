import type { Random } from './random.ts';

/** What the lead delegates: the first three at once, and the rest in its second turn. Each brief is unique. */
export const JOBS = [
  { role: 'steady', prompt: 'Job 1.' },
  { role: 'limited', prompt: 'Job 2.' },
  { role: 'steady', prompt: 'Job 3.' },
  { role: 'refused', prompt: 'Job 4.' },
  { role: 'steady', prompt: 'Job 5.' },
];

/** More than any task takes. Past its last step the agent would take a turn without signing the ledger. */
const TURNS = 50;

/** Appends a line that no other turn has. Of what a read-only agent writes, only its state folder and HOME last. */
const SIGN = {
  run: [
    'sh',
    '-c',
    'read -r id </proc/sys/kernel/random/uuid; echo "$FARERO_TASK $id" >>"$FARERO_STATE_DIR/ledger"; printf %s "$FARERO_TASK $id"',
  ],
};
const END_TURN = { wait: 'prompt' };
const AWAIT_REPORTS = { wait: 'reports' };

/** Half of the teams have no writer, and so work on a frozen copy. */
export function writeManifest(random: Random): object {
  return {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'soak',
    version: '1.0.0',
    extensions: {
      'ai.farero': {
        version: '0.1',
        roles: {
          lead: { instructions: 'Lead.', readOnly: random(0, 1) === 0, models: [{ model: 'first' }] },
          steady: member(),
          limited: member(),
          refused: member(),
        },
        workflows: { go: { roles: ['lead', 'steady', 'limited', 'refused'], objective: 'Do five jobs.' } },
      },
    },
  };
}

/** The script for `--simulate`. A member reports its line of the ledger, and the lead quotes its members. */
export function writeScript(random: Random): object {
  const delegations = JOBS.map((job) => ({ call: 'delegate_task', arguments: job }));
  const work = everyTurn([SIGN, { say: '{{result.stdout}}' }]);
  const lead = [
    SIGN,
    ...delegations.slice(0, 3),
    // Either the question holds up the second wave, or a report wakes the lead while it is open.
    ...(random(0, 1) === 0 ? [AWAIT_REPORTS] : []),
    { call: 'ask_user', arguments: { question: 'Go on?' } },
    END_TURN,
    ...delegations.slice(3),
    ...everyTurn([SIGN, AWAIT_REPORTS, { say: '{{result}}' }]),
  ];
  const limited = [{ fail: 'rate-limit', model: 'first' }, ...work];
  const refused = [{ fail: 'auth', model: 'first' }, ...work];
  return { roles: { lead, steady: work, limited, refused } };
}

function member(): object {
  const models = [{ model: 'first' }, { model: 'second' }];
  return { instructions: 'Do the job.', readOnly: true, concurrent: true, models };
}

function everyTurn(steps: object[]): object[] {
  return Array.from({ length: TURNS }, () => [...steps, END_TURN]).flat();
}
