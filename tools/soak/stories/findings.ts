// Two reviewers report findings, the lead settles them, and they are posted to a mock of GitHub.
import { mkdir } from 'node:fs/promises';
import type { FindingView } from '@farero/history';
import { MockGitHub } from '../../github/mock/mock-github.ts';
import { checkAcknowledged, checkFindings, wordsAt } from '../checks/findings.ts';
import { driveRun, type Role } from '../drive-run.ts';
import { readMarks } from '../ledger.ts';
import { postReview } from '../post-review.ts';
import type { Random } from '../random.ts';
import { aimAtStep } from '../run-aims.ts';
import { AWAIT_REPORTS, defineRole, delegate, holdIn, mark, QUOTE_REPORTS, shell, work } from '../steps.ts';
import { readStoredRun } from '../store.ts';
import { requireSound, type Story, type Trial } from '../trial.ts';

/** The lines that each reviewer reports. The pull request changes lines 5 and 30, so about half are in its diff. */
const LINES = { reviewer: [4, 5, 15, 29, 38], skeptic: [6, 17, 20, 30, 31] };
const ALL_LINES = Object.values(LINES).flat();
const JOBS = Object.keys(LINES).map((role) => ({ role, prompt: `Be the ${role}.` }));

export const findings: Story = {
  name: 'findings',
  phases: ['reporting', 'settling', 'post'],
  async play(trial) {
    const { site } = trial;
    await mkdir(site.at('github'));
    const github = await MockGitHub.start(site.at('github'));
    try {
      const text = Array.from({ length: 40 }, (_, at) => `line ${at + 1}\n`).join('');
      github.repository.commit('main', { 'a.txt': text });
      github.repository.commit('topic', { 'a.txt': text.replace(/^line (5|30)$/gm, 'changed $1') });
      await site.shell(`git clone --quiet --branch topic '${github.repository.bare}' .`);
      await postReview(trial, github, github.openPullRequest({ head: 'topic' }), await review(trial));
    } finally {
      github.close();
    }
  },
};

async function review(trial: Trial): Promise<FindingView[]> {
  const { site, random } = trial;
  const verdicts = chooseVerdicts(random);
  const settle = [...verdicts].flatMap(([finding, verdict]) => [
    {
      call: 'settle_finding',
      arguments: { finding, verdict, of: verdict === 'duplicate' ? 'f1' : undefined },
    },
    shell(mark('settling', finding)),
  ]);
  const report = (line: number): object[] => [
    {
      call: 'report_finding',
      arguments: { file: 'a.txt', line, severity: 'medium', ...wordsAt(line) },
    },
    shell(mark('reporting', line)),
  ];
  const member = (lines: number[]): Role => ({
    definition: defineRole(),
    steps: work([...lines.flatMap(report), holdIn(site, 'reporting')]),
  });
  const lead = [...JOBS.map(delegate), AWAIT_REPORTS, ...settle, holdIn(site, 'settling'), ...QUOTE_REPORTS];
  const run = await driveRun(trial, {
    roles: {
      lead: { definition: defineRole(), steps: lead },
      reviewer: member(LINES.reviewer),
      skeptic: member(LINES.skeptic),
    },
    jobs: JOBS,
    flags: ['--findings', '--base', 'origin/main'],
    aims: {
      reporting: () => aimAtStep(trial, 'reporting', LINES.reviewer.length),
      settling: () => aimAtStep(trial, 'settling', verdicts.size),
    },
    check: () =>
      checkAcknowledged(
        readStoredRun(site.database)?.events ?? [],
        readMarks(site.home, 'reporting'),
        readMarks(site.home, 'settling'),
      ),
  });
  requireSound(checkFindings(run.findings, ALL_LINES, verdicts));
  return run.findings;
}

/** By id. The first is confirmed, so that others can repeat it. */
function chooseVerdicts(random: Random): Map<string, string> {
  const verdictAt = (at: number): string =>
    ['dismissed', 'duplicate'][at === 0 ? -1 : random(0, 4)] ?? 'confirmed';
  return new Map(ALL_LINES.map((_, at) => [`f${at + 1}`, verdictAt(at)]));
}
