// What the reader of another package format builds on.
export { listComponents } from './availability.ts';
export { placeOf, type Findings } from './findings.ts';
export type { PackageFormat } from './format.ts';
export { readServer } from './mcp/read-mcp-servers.ts';
export { readBytes, readText } from './tree/read-file.ts';
export { exists, type Tree } from './tree/tree.ts';
