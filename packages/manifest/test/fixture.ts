import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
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
export const link = (target) => (file) => symlinkSync(target, file);

/** A package with a minimal manifest and these files: text, bytes, JSON, or a function that makes the file. */
export function packageFolder(files = {}) {
  const folder = emptyFolder();
  for (const [name, content] of Object.entries({ 'plugin.json': manifest(), ...files })) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'function') content(file);
    else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content);
    else writeFileSync(file, JSON.stringify(content, null, 2));
  }
  return folder;
}

export const validate = (files) => validatePackage(packageFolder(files));

export const statuses = ({ components }, kind) =>
  Object.fromEntries(components.filter((c) => c.kind === kind).map(({ name, status }) => [name, status]));
