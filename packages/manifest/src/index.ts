export type { Field } from './field.schema.ts';
export type { McpServer } from './mcp.schema.ts';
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
export {
  checkValues,
  parseFieldText,
  type CheckedValues,
  type FieldValue,
  type ValueProblem,
} from './values.ts';
