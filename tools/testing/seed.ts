import { createHash } from 'node:crypto';
import { openDatabase, resolveHome, type Database } from '@farero/store';
import { DEFAULT_LIMITS, type Plan, type PlanRole, type Usage } from '@farero/workflows';
import { copyRun } from './copy-run.ts';
import { playRun, type Script } from './play-run.ts';

export { playRun };

const MAX_PLAYED = 1000;
const PLAYED_AT_ONCE = 100;
const SPAN_MS = 90 * 24 * 3_600_000;
const TEMPLATES = ['panel/review', 'panel/audit', 'release/check'];
const TOPICS = ['login', 'billing', 'search', 'upload', 'migration', 'cache', 'scheduler'];

/**
 * Adds `count` runs, spread over the 90 days before `now`. Gives their ids, oldest first.
 * Up to 1,000 are played, and all differ. Past that, each is followed by copies of itself, which are far quicker.
 */
export function seedRuns(folder: string, count: number, now = Date.now()): string[] {
  const ids = Array.from({ length: count }, (_, index) => idOf(`${now} ${index}`));
  const played = Math.min(count, MAX_PLAYED);
  const placeOf = (index: number): number => Math.floor((index * count) / played);
  const add = (database: Database, index: number): void => {
    const [id = '', ...copies] = ids.slice(placeOf(index), placeOf(index + 1));
    playRun(database, id, variedScript(index, now - Math.round((SPAN_MS * (played - index)) / played)));
    if (copies.length > 0) copyRun(database, id, copies);
  };
  withDatabase(folder, (database) => {
    for (let from = 0; from < played; from += PLAYED_AT_ONCE) {
      database.write(() => {
        for (let index = from; index < Math.min(played, from + PLAYED_AT_ONCE); index++) add(database, index);
      });
    }
  });
  return ids;
}

/** Adds a run of `tasks` tasks, the root included. Of each 1,000, one fails and ten fall back. Gives its id. */
export function seedLargeRun(folder: string, tasks: number, now = Date.now()): string {
  const id = idOf(`${now} large ${tasks}`);
  const plan = seedPlan({ objective: 'Review every file.', limits: { ...DEFAULT_LIMITS, maxTasks: tasks } });
  const members = Array.from({ length: tasks - 1 }, (_, index) => ({
    report: index % 1000 === 999 ? undefined : `No defect in src/file-${index}.ts.`,
    fallsBack: index % 100 === 50,
    usage: usageOf(10, 'reported'),
  }));
  const script = {
    plan,
    members,
    report: 'Every file is reviewed.',
    startedAt: now - tasks * 50,
    stepMs: 10,
  };
  withDatabase(folder, (database) => playRun(database, id, script));
  return id;
}

/** A lead and a reviewer. No package is behind it, so its runs can be read but not resumed. */
export function seedPlan({ workflow = 'panel/review', ...more }: Partial<Plan> = {}): Plan {
  const [pack = '', name = pack] = workflow.split('/');
  const roles: Plan['roles'] = [
    { ...roleOn(`${pack}/lead`, ['large']), delegation: true },
    roleOn(`${pack}/reviewer`, ['medium', 'small']),
  ];
  return {
    workflow,
    revision: null,
    config: {},
    packages: [],
    template: { name, roles: roles.map(({ selector }) => selector) },
    objective: 'Review the change.',
    workspace: { path: '/projects/shop', gitDirs: [] },
    limits: DEFAULT_LIMITS,
    prices: {},
    roles,
    writable: [],
    allowAll: false,
    independence: 'model',
    worktree: false,
    unattended: false,
    requirements: { roles: [], checks: [] },
    engineVersion: '0.0.0',
    ...more,
  };
}

function variedScript(index: number, startedAt: number): Script {
  const pick = (choices: string[]): string => choices[index % choices.length] ?? '';
  const [topic, root] = [pick(TOPICS), `/projects/${pick(['shop', 'api', 'site', 'app'])}`];
  const plan = seedPlan({
    workflow: pick(TEMPLATES),
    objective: `Review change ${index} to the ${topic} code.`,
    labels: index % 5 === 0 ? undefined : { team: pick(['web', 'core']), pr: String(index) },
    workspace: { path: root, root, gitDirs: [] },
  });
  const source = index % 11 === 10 ? 'unknown' : index % 11 === 9 ? 'estimated' : 'reported';
  const usage = usageOf(100 + ((index * 7919) % 9973), source);
  return {
    plan,
    startedAt,
    stepMs: 1000 + ((index * 613) % 9000),
    usage,
    members: [
      { report: `src/${topic}/handler.ts:${index} lacks a timeout.`, fallsBack: index % 13 === 12, usage },
    ],
    report: index % 10 === 7 ? undefined : `One finding in the ${topic} code.`,
    stop: index % 50 === 24 ? 'cancel' : index % 500 === 48 ? 'pause' : undefined,
  };
}

function roleOn(selector: string, models: string[]): PlanRole {
  return {
    selector,
    instructions: 'Look for defects.',
    readOnly: true,
    delegation: false,
    concurrent: false,
    models: models.map((model) => ({ provider: 'seed', model, maker: 'seed' })),
    modelsFrom: 'package',
    skipped: [],
    independentFrom: [],
    enforcement: 'os',
  };
}

function usageOf(tokens: number, costSource: Usage['costSource']): Usage {
  const cost = costSource === 'unknown' ? null : tokens / 50_000;
  return { inputTokens: tokens * 9, outputTokens: tokens, cost, costSource };
}

function idOf(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, 12);
}

function withDatabase(folder: string, work: (database: Database) => void): void {
  const database = openDatabase(resolveHome({ FARERO_HOME: folder }));
  try {
    // Ids are random, so a batch touches pages all over the file.
    database.statement('PRAGMA cache_size = -200000').run();
    work(database);
  } finally {
    database.close();
  }
}
