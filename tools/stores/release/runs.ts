/** A run to leave in the saved home folder. Its label `case` is its key in `RUNS`. */
export interface SavedRun {
  /** The steps of its `--simulate` script, by role. */
  readonly roles: Record<string, object[]>;
  readonly flags?: string;
  /** Kills its owner once the reviewer has started. */
  readonly kill?: true;
  readonly status: string;
}

const say = (text: string): object => ({ say: text });
const write = (file: string): object => ({ run: ['sh', '-c', `echo written >> ${file}`] });
const delegate = (role: string): object[] => [
  { call: 'delegate_task', arguments: { role, prompt: `Be the ${role}.` } },
  { wait: 'reports' },
];
const reviewer = [{ usage: { inputTokens: 100, outputTokens: 10, cost: 0.5 } }, say('One defect.')];
const review = [...delegate('reviewer'), say('Reviewed.')];
const ask = [{ call: 'ask_user', arguments: { question: 'Go on?' } }, { wait: 'prompt' }];
const runCommand = [
  { call: 'plugin_guide', arguments: { plugin: 'team' } },
  { call: 'plugin_prepare', arguments: { handle: '{{result.handle}}', command: 'show' } },
  { call: 'plugin_run', arguments: { ticket: '{{result.ticket}}' } },
];
const submit = (outcome: string): object => ({ call: 'submit_result', arguments: { outcome, result: 7 } });
const untilReleased = { run: ['sh', '-c', 'test -e released || exec sleep 600'] };

export const RUNS: Record<string, SavedRun> = {
  completed: {
    roles: { lead: [...runCommand, submit('success'), ...review], reviewer },
    flags: '--read-only --check true --require-role reviewer --operation first',
    status: 'completed',
  },
  alone: { roles: { lead: [say('Nobody was needed.')] }, status: 'completed' },
  failed: { roles: { lead: [submit('failure'), ...review], reviewer }, status: 'failed' },
  memberFailed: { roles: { lead: review, reviewer: [{ fail: 'rejected' }] }, status: 'completed' },
  roleMissing: { roles: { lead: [say('No.')] }, flags: '--require-role reviewer', status: 'failed' },
  cancelled: { roles: { lead: [...ask, ...review], reviewer }, status: 'waiting' },
  inPlace: { roles: { lead: [write('app.js'), ...review], reviewer }, status: 'completed' },
  worktree: {
    roles: { lead: [write('clone.txt'), ...review], reviewer },
    flags: '--worktree',
    status: 'completed',
  },
  question: { roles: { lead: [...ask, ...review], reviewer }, status: 'waiting' },
  permission: {
    roles: {
      lead: [
        { ...write('asked.txt'), ask: true },
        { wait: 'prompt' },
        { ...write('asked.txt'), ask: true },
        ...review,
      ],
      reviewer,
    },
    flags: '--sandbox off',
    status: 'waiting',
  },
  pausedInPlace: {
    roles: { lead: [write('paused.txt'), ...review], reviewer },
    flags: '--max-tasks 1',
    status: 'paused',
  },
  pausedWorktree: {
    roles: {
      lead: [write('paused-clone.txt'), ...delegate('builder'), ...review],
      builder: [write('built.txt'), say('Built.')],
      reviewer,
    },
    flags: '--worktree --max-tasks 2',
    status: 'paused',
  },
  killed: {
    roles: { lead: [write('killed.txt'), ...review], reviewer: [untilReleased, ...reviewer] },
    flags: '--operation killed',
    kill: true,
    status: 'interrupted',
  },
};
