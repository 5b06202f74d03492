import { messageOf, plural } from '@farero/base';
import { digestPackage } from '@farero/manifest';
import { findRevision, findText, hashText, readRawRun, type RawRun, type Store } from '@farero/store';
import type { Plan, RunEvent } from '@farero/workflows';
import { unknownRun } from '../find-run.ts';
import { CheckResult, type RunCheck } from './findings.ts';
import { walkJournal } from './journal.ts';
import { checkReplay } from './replay.ts';
import { TextCheck } from './texts.ts';

export interface RunVerification {
  id: string;
  /** Whether every check is `ok`. */
  verified: boolean;
  checks: RunCheck[];
}

type AllResults = Record<RunCheck['name'], CheckResult>;

/** Detects edits to a run's record, not a forgery that also recomputes its hashes. */
export async function verifyRun(store: Store, id: string): Promise<RunVerification> {
  const results: AllResults = {
    plan: new CheckResult('plan'),
    journal: new CheckResult('journal'),
    texts: new CheckResult('texts'),
    revisions: new CheckResult('revisions'),
    replay: new CheckResult('replay'),
    projections: new CheckResult('projections'),
    access: new CheckResult('access'),
    independence: new CheckResult('independence'),
  };
  // One snapshot, so that a live run's rows and journal are seen at the same moment.
  const plan = store.database.read(() => checkRecord(store, id, results));
  if (plan !== undefined) await checkRevisions(store, plan, results.revisions);
  const checks = Object.values(results).map((result) => result.toCheck());
  return { id, verified: checks.every((check) => check.status === 'ok'), checks };
}

function checkRecord(store: Store, id: string, results: AllResults): Plan | undefined {
  const { database } = store;
  const run = readRawRun(database, id);
  if (run === undefined) throw unknownRun(id);
  const plan = checkPlan(store, id, run, results.plan);
  const texts = new TextCheck(database, id, run.plan, results.texts);
  function* events(start: RawRun): Generator<RunEvent> {
    for (const event of walkJournal(database, id, start, results.journal)) {
      results.texts.guard(`Event ${event.seq}`, () => texts.check(event));
      yield event;
    }
    texts.finish();
  }
  const walk = events(run);
  if (plan !== undefined)
    results.replay.guard('The run cannot be replayed', () => checkReplay(store, id, plan, walk, results));
  // The journal and the texts are checked even with no plan to replay them on.
  while (!walk.next().done);
  return plan;
}

/** Gives the plan only if it is intact: nothing can be confirmed against an edited one. */
function checkPlan({ database }: Store, id: string, run: RawRun, result: CheckResult): Plan | undefined {
  const text = findText(database, id, run.plan);
  if (text === undefined) result.fail('The plan is missing.');
  else if (hashText(text).ref.digest !== run.plan) result.fail('The plan does not match its digest.');
  else {
    return result.guard('The plan cannot be read', () => {
      const plan = JSON.parse(text) as Plan;
      const parts = `${plural(plan.roles.length, 'role')} and ${plural(plan.packages.length, 'package')}`;
      result.finish(`it matches its digest, with ${parts}`);
      return plan;
    });
  }
  return undefined;
}

async function checkRevisions({ home, database }: Store, plan: Plan, result: CheckResult): Promise<void> {
  try {
    for (const { name, revision } of plan.packages) {
      const folder = findRevision(home, database, revision)?.folder;
      if (folder === undefined) result.fail(`${name} at ${revision} is not stored.`);
      else if ((await digestPackage(folder)) !== revision)
        result.fail(`The files of ${name} no longer match their digest. They are in ${folder}.`);
    }
  } catch (error) {
    result.fail(`A revision cannot be read: ${messageOf(error)}`);
  }
  result.finish(`${plural(plan.packages.length, 'revision')}, each with its digest`);
}
