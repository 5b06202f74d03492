export const MAX_FILES = 50_000;
export const MAX_PACKAGE_BYTES = 2 ** 30;
/** For every file that is read as text: the manifest, `mcp.json`, a `SKILL.md`, instructions. */
export const MAX_TEXT_BYTES = 2 ** 20;
export const MAX_FRONTMATTER_CHARACTERS = 32_768;
export const MAX_INSTRUCTION_CHARACTERS = 20_000;
export const MAX_ROLES = 256;
export const MAX_MODEL_CHOICES = 16;
