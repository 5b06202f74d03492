// Usage: tally.mjs FOLDER
// FOLDER holds STAGE.exit for each stage, and vitest's STAGE.json for those that ran tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const folder = process.argv[2] ?? '';
const stages = readdirSync(folder).filter((name) => name.endsWith('.exit'));
const counts = stages.map((name) => countStage(path.join(folder, path.basename(name, '.exit'))));

/** @type {(key: 'passed' | 'failed' | 'skipped') => number} */
const total = (key) => counts.reduce((sum, count) => sum + count[key], 0);

if (total('skipped') > 0) console.log(`${total('skipped')} skipped`);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
if (total('failed') > 0 || total('passed') === 0) process.exitCode = 1;

/**
 * Only tests count as passed. A stage that failed with no failing test counts as one failure.
 * @param {string} stage
 * @returns {{ passed: number, failed: number, skipped: number }}
 */
function countStage(stage) {
  const failed = readFileSync(`${stage}.exit`, 'utf8').trim() === '0' ? 0 : 1;
  if (!existsSync(`${stage}.json`)) return { passed: 0, failed, skipped: 0 };
  /** @type {import('vitest/node').JsonTestResults} */
  const results = JSON.parse(readFileSync(`${stage}.json`, 'utf8'));
  return {
    passed: results.numPassedTests,
    failed: Math.max(results.numFailedTests, failed),
    skipped: results.numPendingTests + results.numTodoTests,
  };
}
