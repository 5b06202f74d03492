// Usage: tally.mjs FOLDER
// FOLDER holds STAGE.exit for each stage, and vitest's reports in STAGE/ for those that ran tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const folder = process.argv[2] ?? '';
const total = { passed: 0, failed: 0, skipped: 0 };

for (const file of readdirSync(folder).filter((name) => name.endsWith('.exit'))) {
  const stageFailed = readFileSync(path.join(folder, file), 'utf8').trim() !== '0';
  let failedTests = 0;
  for (const report of readReports(path.join(folder, path.basename(file, '.exit')))) {
    total.passed += report.numPassedTests;
    total.skipped += report.numPendingTests + report.numTodoTests;
    failedTests += report.numFailedTests;
  }
  // A stage that failed with no failing test counts as one failure.
  total.failed += Math.max(failedTests, Number(stageFailed));
}

if (total.skipped > 0) console.log(`${total.skipped} skipped`);
console.log(`${total.passed} passed, ${total.failed} failed`);
if (total.failed > 0 || total.passed === 0) process.exitCode = 1;

/**
 * @param {string} stageFolder
 * @returns {import('vitest/node').JsonTestResults[]}
 */
function readReports(stageFolder) {
  if (!existsSync(stageFolder)) return [];
  return readdirSync(stageFolder).map((name) =>
    JSON.parse(readFileSync(path.join(stageFolder, name), 'utf8')),
  );
}
