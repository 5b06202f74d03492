import { checkDocument, quote, type Diagnostic, type Rejected } from '@farero/base';
import { errorAt, placeOf, type Findings } from '../findings.ts';
import { readText } from '../tree/read-file.ts';
import type { Tree } from '../tree/tree.ts';
import { parseFrontmatter, type Frontmatter } from './frontmatter.ts';
import { validateDescribed, validateNamed, validateOptionalKeys } from './skill.validators.ts';

/**
 * Checks one `SKILL.md`. Warnings go to `findings`, and errors are returned. A skill `fetched` from `skillSource` is
 * named by the manifest, so the name in its frontmatter is not checked.
 */
export async function readSkill(
  tree: Tree,
  { name, fetched }: { name: string; fetched: boolean },
  findings: Findings,
): Promise<{ ok: true; description: string } | Rejected> {
  const file = `skills/${name}/SKILL.md`;
  const read = await readText(tree, file);
  const parsed = read.ok ? parseFrontmatter(read.text, file) : read;
  if (!parsed.ok) return parsed;

  const { frontmatter } = parsed;
  const faults = fetched ? [] : checkName(frontmatter, name);
  const described = checkDocument(frontmatter, validateDescribed);
  if (!described.ok) return { ok: false, diagnostics: [...faults, ...described.diagnostics] };
  if (faults.length > 0) return { ok: false, diagnostics: faults };

  addWarnings(frontmatter, findings);
  return { ok: true, description: described.value.description.trim() };
}

function checkName(frontmatter: Frontmatter, folder: string): Diagnostic[] {
  const named = checkDocument(frontmatter, validateNamed);
  if (!named.ok) return named.diagnostics;
  if (named.value.name.normalize() === folder.normalize()) return [];
  const message = `The name ${quote(named.value.name)} is not that of its folder, ${quote(folder)}.`;
  const fix = 'Rename one of the two.';
  return [errorAt(placeOf(frontmatter, ['name']), { code: 'name-mismatch', message, fix })];
}

function addWarnings(frontmatter: Frontmatter, findings: Findings): void {
  const optional = checkDocument(frontmatter, validateOptionalKeys);
  if (!optional.ok) findings.addAsWarnings(optional.diagnostics, 'It is ignored.');
  if (!frontmatter.descriptionIsCut) return;
  findings.warn(placeOf(frontmatter, ['description']), {
    code: 'description-cut',
    message: 'The description stops at the #, which starts a comment in YAML.',
    fix: 'Put the description in double quotes.',
  });
}
