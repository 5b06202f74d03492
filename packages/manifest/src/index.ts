export { isArchive, MAX_ARCHIVE_BYTES } from './archive/archive.ts';
export { packPackage, type Packed } from './archive/pack.ts';
export { unpackArchive, withUnpacked } from './archive/unpack.ts';
export { readDisplayName } from './display-name.ts';
export type { Field } from './field.schema.ts';
export { digestPackage, loadPackage, snapshotPackage, validatePackage } from './folder.ts';
export * from './format-kit.ts';
export { invalidPackage } from './invalid-package.ts';
export { expandRemoteServer, expandStdioServer, type ExpandedStdioServer } from './mcp/expand.ts';
export type { McpServer, RemoteServer, StdioServer } from './mcp/mcp.schema.ts';
export { fillPlaceholders, placeholdersOf, USER_VARIABLES } from './mcp/placeholders.ts';
export { keysOfPackage, keysOfServer } from './mcp/server-keys.ts';
export { findRemoteFault } from './mcp/server-rules.ts';
export type {
  Command,
  Component,
  Credential,
  ModelChoice,
  Package,
  PackageReport,
  PackageRole,
  Skill,
  SkillSource,
  Template,
} from './package.ts';
export type { TemplateOptions } from './template-options/options.schema.ts';
export { ROLE_OPTIONS } from './template-options/role-options.ts';
export { hashFile } from './tree/hash-file.ts';
export { EntryChecker } from './tree/entry-checker.ts';
export { listFiles } from './tree/list-tree.ts';
export type { PackageFile } from './tree/measure.ts';
export { checkValues, describeField, parseFieldText, type FieldValue, type ValueProblem } from './values.ts';
