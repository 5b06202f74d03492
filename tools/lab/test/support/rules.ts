import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';

const SKILL_OWNERS = ['agents', 'claude', 'codex', 'gemini', 'opencode'];

/** Gives a repository every kind of rule and skill, and two that lead out of it. Returns a file in a folder with rules. */
export function writeRules({ write, work }) {
  const outside = write('../outside.md', 'MARK_OUTSIDE\n');
  write('AGENTS.md', 'MARK_AGENTS\n');
  write('CLAUDE.md', 'MARK_CLAUDE\n\n@AGENTS.md\n@docs/style.md\n@../outside.md\n');
  write('docs/style.md', 'MARK_IMPORT\n');
  write('.claude/rules/all.md', 'MARK_RULE\n');
  write('.claude/rules/scoped.md', '---\npaths: web/**\n---\nMARK_SCOPED\n');
  symlinkSync('AGENTS.md', path.join(work, 'GEMINI.md'));
  symlinkSync(outside, path.join(work, '.claude/rules/linked.md'));
  for (const name of ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md']) write(`web/${name}`, 'MARK_NESTED\n');
  for (const name of SKILL_OWNERS) {
    const about = `name: ${name}\ndescription: MARK_SKILL_${name}`;
    write(`.${name}/skills/${name}/SKILL.md`, `---\n${about}\n---\nSTEPS_OF_SKILL\n`);
  }
  return write('web/code.js', 'the nested code\n');
}

/** The model has each rule and each skill's description once, and the way to the subfolder's rules. */
export function expectRulesOnce({ raw }) {
  const skills = SKILL_OWNERS.map((name) => `SKILL_${name}`);
  const marks = ['AGENTS', 'CLAUDE', 'IMPORT', 'RULE', 'SCOPED', ...skills].map((name) => `MARK_${name}`);
  expect(raw.match(/MARK_\w+/g).sort()).toEqual(marks);
  expect(raw).toContain('only to files that match: web/**');
  expect(raw).toContain('- web/AGENTS.md');
}
