export type { Level, ResolvedModel, ResolvedRole, SkippedModel } from './resolved-role.ts';
