import { expect, test } from 'vitest';
import { offlineReports } from './support/agent.ts';
import { CONFLICT, repository } from './support/folders.ts';

test('a UTF-16 file is named as skipped, and not counted as reviewed', async () => {
  const repo = repository({ 'a.txt': 'a\n' });
  repo.write({ 'a.ps1': Buffer.from(`\ufeff${CONFLICT}`, 'utf16le') });
  const [alone] = await offlineReports(['reviewer'], repo);
  expect(alone).toContain('**Nothing was reviewed**: 1 changed file skipped');

  repo.write({ 'a.txt': 'b\n' });
  for (const report of await offlineReports(['lead', 'skeptic'], repo)) {
    expect(report).toMatch(/No findings in 1 changed file, .* 1 other file skipped\./);
    expect(report).toMatch(/## Skipped\n\n.*\n\n- `a\.ps1`\n/);
  }
});
