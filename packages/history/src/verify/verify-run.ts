import { messageOf, plural } from '@farero/base';
import { digestPackage } from '@farero/manifest';
import { findRevision, findText, hashText, readRawRun, type RawRun, type Store } from '@farero/store';
import type { Plan, RunEvent } from '@farero/workflows';
import { unknownRun } from '../find-run.ts';
import { Findings, type RunCheck } from './findings.ts';
import { walkJournal } from './journal.ts';
import { checkReplay } from './replay.ts';
import { TextCheck } from './texts.ts';

export interface RunVerification {
  id: string;
  /** Whether every check is `ok`. */
  verified: boolean;
  checks: RunCheck[];
}

type AllFindings = Record<RunCheck['name'], Findings>;

/** Detects edits to a run's record, not a forgery that also recomputes its hashes. */
export async function verifyRun(store: Store, id: string): Promise<RunVerification> {
  const findings: AllFindings = {
    plan: new Findings('plan'),
    journal: new Findings('journal'),
    texts: new Findings('texts'),
    revisions: new Findings('revisions'),
    replay: new Findings('replay'),
    projections: new Findings('projections'),
    access: new Findings('access'),
    independence: new Findings('independence'),
  };
  // One snapshot, so that a live run's rows and journal are seen at the same moment.
  const plan = store.database.read(() => checkRecord(store, id, findings));
  if (plan !== undefined) await checkRevisions(store, plan, findings.revisions);
  const checks = Object.values(findings).map((found) => found.toCheck());
  return { id, verified: checks.every((check) => check.status === 'ok'), checks };
}

function checkRecord(store: Store, id: string, findings: AllFindings): Plan | undefined {
  const { database } = store;
  const run = readRawRun(database, id);
  if (run === undefined) throw unknownRun(id);
  const plan = checkPlan(store, id, run, findings.plan);
  const texts = new TextCheck(database, id, run.plan, findings.texts);
  function* events(start: RawRun): Generator<RunEvent> {
    for (const event of walkJournal(database, id, start, findings.journal)) {
      findings.texts.guard(`Event ${event.seq}`, () => texts.check(event));
      yield event;
    }
    texts.finish();
  }
  const walk = events(run);
  if (plan !== undefined)
    findings.replay.guard('The run cannot be replayed', () => checkReplay(store, id, plan, walk, findings));
  // The journal and the texts are checked even with no plan to replay them on.
  while (!walk.next().done);
  return plan;
}

/** Gives the plan only if it is intact: nothing can be confirmed against an edited one. */
function checkPlan({ database }: Store, id: string, run: RawRun, findings: Findings): Plan | undefined {
  const text = findText(database, id, run.plan);
  if (text === undefined) findings.fail('The plan is missing.');
  else if (hashText(text).ref.digest !== run.plan) findings.fail('The plan does not match its digest.');
  else {
    return findings.guard('The plan cannot be read', () => {
      const plan = JSON.parse(text) as Plan;
      const parts = `${plural(plan.roles.length, 'role')} and ${plural(plan.packages.length, 'package')}`;
      findings.finish(`it matches its digest, with ${parts}`);
      return plan;
    });
  }
  return undefined;
}

async function checkRevisions({ home, database }: Store, plan: Plan, findings: Findings): Promise<void> {
  try {
    for (const { name, revision } of plan.packages) {
      const folder = findRevision(home, database, revision)?.folder;
      if (folder === undefined) findings.fail(`${name} at ${revision} is not stored.`);
      else if ((await digestPackage(folder)) !== revision)
        findings.fail(`The files of ${name} no longer match their digest. They are in ${folder}.`);
    }
  } catch (error) {
    findings.fail(`A revision cannot be read: ${messageOf(error)}`);
  }
  findings.finish(`${plural(plan.packages.length, 'revision')}, each with its digest`);
}
