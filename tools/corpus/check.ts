// Usage: check.ts CORPUS
// Validates each package that CORPUS/expected.json lists, and loads the files in CORPUS/agent-files.
// Exits 1 if any result is not the expected one.
import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { validatePackage } from '@farero/agent-files';
import { formatDiagnostic } from '@farero/base';
import type { PackageReport } from '@farero/manifest';
import { checkAgentFiles } from './agent-files.ts';

const KINDS = {
  skills: 'skill',
  mcpServers: 'mcpServer',
  commands: 'command',
  roles: 'role',
  workflows: 'workflow',
};

/** A list that is given holds the names of every component of its kind that is not skipped. */
interface Expectation extends Partial<Record<keyof typeof KINDS, string[]>> {
  path: string;
  exit: number;
  /** Files that the corpus leaves out, to be put back empty. */
  standIn?: string[];
}

const [corpus] = process.argv.slice(2);
if (corpus === undefined) throw new Error('Name the folder that holds expected.json.');
const expectations = JSON.parse(await readFile(path.join(corpus, 'expected.json'), 'utf8')) as Expectation[];

let matches = 0;
for (const expected of expectations) {
  const report = await validateWithStandIns(path.join(corpus, expected.path), expected.standIn);
  const differences = compare(expected, report);
  if (differences.length === 0) matches += 1;
  else console.log([expected.path, ...differences, ...report.diagnostics.map(formatDiagnostic)].join('\n  '));
}
console.log(`${matches} of ${expectations.length} packages give the expected result.`);
process.exitCode = matches > 0 && matches === expectations.length ? 0 : 1;

const agentFiles = path.join(corpus, 'agent-files');
if (existsSync(agentFiles)) {
  const checked = await checkAgentFiles(agentFiles);
  const wrong = [...checked].filter(([, problem]) => problem !== undefined);
  for (const entry of wrong) console.log(entry.join('\n  '));
  console.log(
    `${checked.size - wrong.length} of ${checked.size} agent files load with the access that they state.`,
  );
  if (wrong.length > 0) process.exitCode = 1;
}

async function validateWithStandIns(folder: string, standIns?: string[]): Promise<PackageReport> {
  if (standIns === undefined) return validatePackage(folder);
  const copy = await mkdtemp(path.join(tmpdir(), 'farero-corpus-'));
  try {
    await cp(folder, copy, { recursive: true });
    // The corpus may be read-only, and a copy keeps its modes.
    for (const entry of await readdir(copy, { recursive: true })) await chmod(path.join(copy, entry), 0o755);
    for (const file of standIns.map((standIn) => path.join(copy, standIn))) {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, '');
    }
    return await validatePackage(copy);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

function compare(expected: Expectation, report: PackageReport): string[] {
  const exit = report.package === undefined ? 3 : 0;
  const differences = exit === expected.exit ? [] : [`exit: expected ${expected.exit}, got ${exit}`];
  for (const [key, kind] of Object.entries(KINDS)) {
    const wanted = expected[key as keyof typeof KINDS]?.toSorted().join(', ');
    const found = report.components
      .filter((component) => component.kind === kind && component.status !== 'skipped')
      .map(({ name }) => name)
      .sort()
      .join(', ');
    if (wanted !== undefined && wanted !== found)
      differences.push(`${key}: expected [${wanted}], got [${found}]`);
  }
  return differences;
}
