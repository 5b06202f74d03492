import { listComponents } from './availability.ts';
import { readExtension } from './extension/read-extension.ts';
import { Scope } from './extension/scope.ts';
import type { Findings } from './findings.ts';
import { readMcpServers } from './mcp/read-mcp-servers.ts';
import type { Package, PackageReport } from './package.ts';
import { readManifest } from './read-manifest.ts';
import { readSkills } from './skills/read-skills.ts';
import type { Tree } from './tree/tree.ts';

/** Reads everything that a package declares. An invalid package has no components. */
export async function readPackage(tree: Tree, findings: Findings): Promise<PackageReport> {
  const { diagnostics, components } = findings;
  const manifest = await readManifest(tree, findings);
  if (manifest === undefined) return { diagnostics, components: [] };

  const { name, version, description, document, namespaces } = manifest;
  const root = new Scope({ document, tree, findings });
  const { skillRequirements, ...declared } = await readExtension(root, namespaces);
  const skills = await readSkills(tree, { skillRequirements, skillSource: declared.skillSource }, findings);
  const mcpServers = await readMcpServers(tree, findings);
  if (findings.failed) return { name, version, diagnostics, components: [] };

  const pkg: Package = { name, version, description, ...declared, skills, mcpServers, components };
  listComponents(pkg, findings);
  return { name, version, diagnostics, components, package: pkg };
}
