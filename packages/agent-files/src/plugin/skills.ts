import path from 'node:path';
import { headOf } from '@farero/base';
import type { Skill } from '@farero/manifest';
import { declaredPaths, filesIn, listUnusedKeys, nameTaken, readMarkdown, type Plugin } from './plugin.ts';

const MAX_DESCRIPTION_CHARACTERS = 1536;

/** Claude Code asks less of a skill than the portable format: it needs no name, and not even a description. */
export async function readSkills(plugin: Plugin, pluginName: string): Promise<Record<string, Skill>> {
  const places = new Set(['skills', ...declaredPaths(plugin, 'skills', plugin.fields.peek('skills'))]);
  const skills = new Map<string, Skill>();
  for (const file of filesIn(plugin, places)) {
    const folder = path.posix.dirname(file);
    const isPlaced = places.has(folder) || places.has(path.posix.dirname(folder));
    if (path.posix.basename(file) !== 'SKILL.md' || !isPlaced) continue;
    const name = folder === '.' ? pluginName : path.posix.basename(folder);
    const read = skills.has(name) ? nameTaken(file, name) : await readMarkdown(plugin, file);
    if (!read.ok) {
      plugin.findings.skip('skill', skills.has(name) ? file : name, read.diagnostics);
      continue;
    }
    const { fields, body } = read.value;
    const description = headOf(
      fields.text('description') ?? body.split('\n\n', 1).join(''),
      MAX_DESCRIPTION_CHARACTERS,
    );
    skills.set(name, {
      name,
      description,
      folder,
      requires: { commands: [], delegation: false, browser: false },
    });
    listUnusedKeys(plugin, name, fields);
  }
  return Object.fromEntries(skills);
}
