export type { LocalRole, OfferedModel, ProviderOffer, RoleContext, RoleSettings } from './context.ts';
export { formatModelChoice, parseModelChoice } from './models/choice.ts';
export { makerOf } from './models/maker.ts';
export { confirmsModel, sameModel } from './models/name.ts';
export type { RoleProblem, RoleProblemCode } from './problem.ts';
export type { Level, ResolvedModel, ResolvedRole, SkippedModel } from './resolved-role.ts';
export { findRole, parseSelector, shortName } from './selector.ts';
