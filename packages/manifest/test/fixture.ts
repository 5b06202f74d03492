import { folderWith } from '../../../tools/testing/folder-with.ts';
import { validatePackage } from '../src/index.ts';

export const manifest = (more = {}) => ({
  $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
  name: 'sample',
  ...more,
});
export const extended = (more = {}) => manifest({ extensions: { 'ai.farero': { version: '0.1', ...more } } });
export const mcp = (mcpServers) => ({
  $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
  mcpServers,
});
export const skill = (name, more = '') =>
  `---\nname: ${name}\ndescription: Does things.\n${more}---\n\nBody.\n`;
export { link } from '../../../tools/testing/folder-with.ts';

/** A package with a minimal manifest and these files. */
export const packageFolder = (files = {}) => folderWith({ 'plugin.json': manifest(), ...files });

export const validate = (files) => validatePackage(packageFolder(files));

export const statuses = ({ components }, kind) =>
  Object.fromEntries(components.filter((c) => c.kind === kind).map(({ name, status }) => [name, status]));
